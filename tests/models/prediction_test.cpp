#include <locale>

#include <dlfcn.h>

#include <celm/celm.hpp>

#include "support/checks.hpp"
#include "support/images.hpp"

namespace celm::test {
namespace {

TEST(Prediction, ListsTheTopClassesInOrder) {
  const Dataset data = patterns(100, 5);
  Classifier model{Fast{}};
  model.fit(data);
  const Source one = data.samples.subset({3});
  const Prediction answer = model.classify(one, {.top = 9}).front();
  ASSERT_EQ(answer.top.size(), 5);
  EXPECT_EQ(answer.label, "3");
  EXPECT_EQ(answer.probability, model.probabilities<double>(one)[3]);
  EXPECT_TRUE(std::ranges::is_sorted(answer.top, std::greater{}, &Guess::probability));
}

TEST(Prediction, RejectsNoMoreThanTheChosenRateButMostOfWhatIsUnfamiliar) {
  const Dataset data = patterns(500, 5);
  Classifier model{Fast{}};
  model.fit(data, {.folds = 5});
  const auto rejected = [&](const Source& samples) {
    const auto answers = model.classify(samples, {.reject = 0.1});
    return static_cast<double>(std::ranges::count_if(answers, &Prediction::is_rejected)) /
           static_cast<double>(answers.size());
  };
  EXPECT_THAT(rejected(patterns(1000, 5, 2).samples), testing::AllOf(testing::Gt(0), testing::Lt(0.12)));
  std::vector<Index> others = first_indices(100);
  std::erase_if(others, [](Index i) { return i < 5; });
  EXPECT_GT(rejected(patterns(100, 100).samples.subset(others)), 0.8);
  EXPECT_THAT(failure([&] { model.classify(data.samples, {.reject = 1e-4}); }), says("1/501"));
  model.fit(data, {.lambda = 1});
  EXPECT_THAT(failure([&] { model.classify(data.samples, {.reject = 0.1}); }), says("no held-out scores"));
}

TEST(Prediction, ASmallClassIsStillPredictedWhateverTheOrder) {
  std::vector<Index> sorted;
  for (Index i = 0; i < 500; ++i) sorted.push_back(2 * i);
  for (Index i = 0; i < 5; ++i) sorted.push_back(2 * i + 1);
  for (int turn = 0; turn < 2; ++turn) {
    Classifier model{Auto{.filters = 4}};
    model.fit(patterns(1000, 2, 1, 0.15).subset(sorted));
    EXPECT_GT(evaluate(model, patterns(100, 2, 2, 0.15)).balanced_accuracy(), 0.95);
    std::ranges::reverse(sorted);
  }
}

TEST(Prediction, ClassWeightsMoveTheBorder) {
  const Dataset data = Dataset::named(Tensor<float>(4, 1), {"a", "a", "a", "b"});
  const auto share_of_b = [](const Dataset& weighted) {
    Classifier model{Sequential{}};
    model.fit(weighted, {.lambda = 1});
    return model.scores(weighted.samples)(0, 1);
  };
  EXPECT_FLOAT_EQ(share_of_b(data), 0.25F);
  EXPECT_FLOAT_EQ(share_of_b(balance_classes(data)), 0.5F);
  EXPECT_FLOAT_EQ(share_of_b(weigh_classes(data, {{"b", 9}})), 0.75F);
  EXPECT_THAT(failure([&] { weigh_classes(data, {{"B", 9}}); }), says("no class 'B'"));
}

TEST(Embedding, AFitPrintsNothingAndLeavesTheHostsSettings) {
  const auto threads = [] {
    const auto ask = [](const char* name) { return reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, name))(); };
    return std::pair{ask("omp_get_max_threads"), ask("openblas_get_num_threads")};
  };
  struct DecimalComma : std::numpunct<char> {
   protected:
    char do_decimal_point() const override { return ','; }
  };
  const std::locale host{std::locale::classic(), new DecimalComma};
  const std::locale before = std::locale::global(host);
  const auto threads_before = threads();
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const FitReport report = Classifier{Fast{}}.fit(stripes(60), {.lambda = 0.5, .threads = 3, .folds = 2});
  EXPECT_EQ(testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(threads(), threads_before);
  EXPECT_THAT(concat(report), says("lambda 0.5"));
  EXPECT_EQ(std::locale::global(before), host);
}

}  // namespace
}  // namespace celm::test
