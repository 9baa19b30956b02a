// Fashion-MNIST comes from Debian's package. The other sets are used when CELM_DATA names a folder that holds them.

#include <cstdlib>

#include <celm/celm.hpp>

#include "support/checks.hpp"

namespace celm::test {
namespace {

double test_accuracy(const Architecture& architecture, const Splits& data, const FitOptions& options = {}) {
  Classifier model{architecture};
  model.fit(data.train, options);
  return evaluate(model, data.test).accuracy();
}

class RealData : public testing::Test {
 protected:
  Splits data;

  void load(const std::filesystem::path& path) {
    if (!std::filesystem::exists(path)) GTEST_SKIP() << path << " is missing";
    data = load_dataset(path);
  }

  void load_fashion() { load("/usr/share/datasets/fashion-mnist"); }

  void load_optional(const char* name) {
    const char* folder = std::getenv("CELM_DATA");
    load(std::filesystem::path{folder != nullptr ? folder : "$CELM_DATA"} / name);
  }
};

TEST_F(RealData, DefaultPrecisionMatchesFloat64OnFashionMnist) {
  if (load_fashion(); IsSkipped()) return;
  const ElmLrf model{.filters = 16, .stride = 2};
  const double exact = test_accuracy(model, data, {.lambda = 10, .precision = Precision::float64});
  EXPECT_GT(exact, 0.87);
  EXPECT_NEAR(test_accuracy(model, data, {.lambda = 10}), exact, 0.002);
}

TEST_F(RealData, TheDefaultModelOnFashionMnist) {
  if (load_fashion(); IsSkipped()) return;
  Classifier model;
  model.fit(data.train);
  const Evaluation result = evaluate(model, data.test);
  EXPECT_GE(result.accuracy(), 0.92);
  EXPECT_LE(result.calibration_error(), 0.02);
  EXPECT_NEAR(std::ranges::count_if(model.classify(data.test.samples, {.reject = 0.05}), &Prediction::is_rejected),
              500, 100);
}

TEST_F(RealData, ElmLrfOnMnist) {
  if (load_optional("mnist"); IsSkipped()) return;
  EXPECT_GE(test_accuracy(ElmLrf{.filters = 16}, data), 0.981);
  EXPECT_GE(test_accuracy(MlElmLrf{}, data), 0.99);
}

TEST_F(RealData, ElmLrfOnTheNorbSubset) {
  if (load_optional("norb-subset"); IsSkipped()) return;
  double total = 0;
  for (std::uint64_t seed = 0; seed < 5; ++seed) total += test_accuracy(ElmLrf{}, data, {.seed = seed});
  EXPECT_GE(total / 5, 0.86);
}

TEST_F(RealData, AnUpdateInEightBitsMatchesOneFitOnFashionMnist) {
  if (load_fashion(); IsSkipped()) return;
  const ElmLrf layers{.filters = 12, .stride = 2};
  const FitOptions options{.lambda = 10, .precision = Precision::int8};
  const std::vector<Index> all = first_indices(data.train.size());
  Classifier model{layers};
  EXPECT_EQ(model.partial_fit(data.train.subset({all.begin(), all.begin() + 40'000}), options).precision,
            Precision::int8);
  model.partial_fit(data.train.subset({all.begin() + 40'000, all.end()}));
  EXPECT_NEAR(evaluate(model, data.test).accuracy(), test_accuracy(layers, data, options), 0.002);
}

}  // namespace
}  // namespace celm::test
