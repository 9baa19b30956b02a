#include <set>

#include <celm/celm.hpp>
#include <celm/eval/cross_validation.hpp>

#include "support/checks.hpp"
#include "support/images.hpp"

namespace celm::test {
namespace {

TEST(Folds, KeepGroupsWholeAndLeaveEveryClassInEveryFit) {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    Random random{seed};
    std::vector<Index> labels(between(4, 80, random));
    for (Index& label : labels) label = random.below(6);
    Dataset data = Dataset::labelled(Tensor<float>(std::ssize(labels), 1), labels);
    for (const Index label : labels) data.groups.push_back(10 * label + random.below(4));
    const std::vector<Index> folds = assign_folds(data, 3, seed);
    for (Index i = 0; i < data.size(); ++i) {
      bool is_learnable = folds[i] < 0;
      for (Index j = 0; j < data.size(); ++j) {
        EXPECT_TRUE(data.groups[i] != data.groups[j] || folds[i] == folds[j]);
        is_learnable = is_learnable || (labels[i] == labels[j] && folds[i] != folds[j]);
      }
      EXPECT_TRUE(is_learnable) << seed;
    }
  }
}

TEST(Folds, WilsonsIntervalHasItsTabulatedEnds) {
  EXPECT_NEAR(wilson_interval(0.8, 100).first, 0.7112, 1e-4);
  EXPECT_NEAR(wilson_interval(0.8, 100).second, 0.8666, 1e-4);
  EXPECT_NEAR(wilson_interval(1, 10).first, 0.7225, 1e-4);
}

/// Shots of `scenes` unrelated pictures, with other noise and exposure. The label says nothing of the picture.
Dataset bursts(Index scenes, Index shots) {
  Dataset data = patterns(scenes * shots, scenes, 1, 0.02);
  Tensor<float> images = data.samples.gather();
  for (Index i = 0; i < data.size(); ++i) map(images.view().row(i)) *= 1 + 0.1F * static_cast<float>(i % 3);
  for (Index& label : data.labels.edit()) label %= 2;
  return Dataset::labelled(images, data.labels);
}

TEST(Duplicates, BurstsAreFoundInSmallAndLargeSetsAndNothingElseIs) {
  for (const Index scenes : {12, 400}) {
    const std::vector<Index> groups = groups_with_duplicates(bursts(scenes, 4));
    ASSERT_EQ(std::ssize(groups), 4 * scenes);
    Index right = 0;
    for (Index i = 0; i < 4 * scenes; ++i) right += groups[i] == i % scenes ? 1 : 0;
    EXPECT_GE(right, 4 * scenes * 99 / 100);
  }
  EXPECT_THAT(groups_with_duplicates(bursts(100, 1)), testing::IsEmpty());
}

TEST(Duplicates, EqualRowsJoinTheGroupsThatAreGiven) {
  const Dataset table{.samples = tensor<float>({4, 2}, {1, 2, 3, 4, 3, 4, 3, 5}), .groups = {7, 7, 8, 9}};
  EXPECT_THAT(groups_with_duplicates(table), testing::ElementsAre(0, 0, 0, 3));
}

TEST(Estimate, IsNotInflatedByBursts) {
  const Estimate estimate = Classifier{Fast{}}.fit(bursts(60, 5), {.folds = 5}).estimate.value();
  EXPECT_EQ(estimate.groups, 60);
  EXPECT_LT(estimate.low, 0.5);
  EXPECT_GT(estimate.high, 0.5);
}

TEST(Estimate, CoversTheAccuracyOnNewDataAndLeavesAModelOfEverything) {
  const Dataset data = patterns(300, 6, 1, 0.8);
  Classifier plain{Fast{}};
  Classifier model{Fast{}};
  plain.fit(data);
  const Estimate estimate = model.fit(data, {.folds = 5}).estimate.value();
  const Dataset fresh = patterns(900, 6, 2, 0.8);
  const double accuracy = evaluate(model, fresh).accuracy();
  EXPECT_LT(accuracy, 0.95);
  EXPECT_THAT(accuracy, testing::AllOf(testing::Gt(estimate.low), testing::Lt(estimate.high)));
  EXPECT_EQ(error(model.scores(fresh.samples), plain.scores(fresh.samples)), 0);
}

TEST(Estimate, ListsTheMislabelledFirst) {
  Dataset data = patterns(200, 4);
  for (const Index wrong : {5, 50, 150}) data.labels.edit()[wrong] = (data.labels[wrong] + 1) % 4;
  const std::vector<Suspect> suspects = Classifier{Fast{}}.fit(data, {.folds = 5}).estimate.value().suspects;
  ASSERT_GE(suspects.size(), 3);
  EXPECT_THAT((std::set{suspects[0].sample, suspects[1].sample, suspects[2].sample}),
              testing::ElementsAre(5, 50, 150));
  EXPECT_EQ(suspects[0].likelier_label, std::to_string(suspects[0].sample % 4));
}

TEST(Estimate, IsWithheldWhenEachClassIsOneScene) {
  const Dataset data = patterns(40, 2, 1, 0.01);
  Classifier model{Fast{}};
  const FitReport report = model.fit(data, {.folds = 5});
  EXPECT_FALSE(report.estimate);
  EXPECT_THAT(join(report.notes), says("leaves out 40 of 40"));
  EXPECT_EQ(model.predict(data.samples), data.labels);
}

}  // namespace
}  // namespace celm::test
