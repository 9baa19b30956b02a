#include <celm/eval/calibration.hpp>
#include <celm/eval/metrics.hpp>

#include "support/checks.hpp"

namespace celm::test {
namespace {

TEST(Evaluation, MatchesClassesByNameAndCountsUnknownOnesAsWrong) {
  const Dataset truth{Tensor<float>(4, 1), {0, 1, 1, 2}, {"dog", "cat", "fox"}};
  const Evaluation result{{"cat", "dog"}, tensor<double>({4, 2}, {0, 1, 1, 0, 0, 1, 1, 0}), truth};
  EXPECT_EQ(result.accuracy(), 0.5);
  EXPECT_THAT(result.unknown_classes(), testing::ElementsAre("fox"));
  EXPECT_EQ(error(result.confusion(), tensor<Index>({3, 2}, {1, 1, 0, 1, 1, 0})), 0);
  EXPECT_THAT(concat(result), says("accuracy 50.00% on 4 samples", " 1 1  cat"));
}

TEST(Evaluation, FiguresEqualThoseWorkedOutByHand) {
  const Dataset truth{Tensor<float>(5, 1), {0, 0, 0, 1, 2}, {"a", "b", "c"}};
  const Evaluation result{
      truth.classes,
      tensor<double>({5, 3}, {0.9, 0.1, 0, 0.9, 0, 0.1, 0.3, 0.5, 0.2, 0.2, 0.5, 0.3, 0.7, 0.2, 0.1}), truth};
  EXPECT_DOUBLE_EQ(result.accuracy(), 0.6);
  EXPECT_DOUBLE_EQ(result.top_k_accuracy(2), 0.8);
  EXPECT_DOUBLE_EQ(result.balanced_accuracy(), (2.0 / 3 + 1 + 0) / 3);
  EXPECT_DOUBLE_EQ(result.kappa(), (0.6 - 11.0 / 25) / (1 - 11.0 / 25));
  EXPECT_DOUBLE_EQ(result.calibration_error(), (2 * 0.1 + 2 * 0 + 0.7) / 5);
  EXPECT_EQ(result.per_class()[1].precision, 0.5);
  EXPECT_EQ(result.per_class()[1].recall, 1);
  EXPECT_EQ(result.per_class()[2].precision, std::nullopt);
  EXPECT_THAT(result.mistakes(), testing::ElementsAre(4, 2));
}

TEST(Calibration, SoftmaxOfHugeScoresIsFinite) {
  Tensor<float> scores = tensor<float>({3}, {1e4, -1e4, 1e4});
  softmax(scores.values(), 100);
  EXPECT_LT(error(scores, tensor<float>({3}, {0.5, 0, 0.5})), 1e-7);
}

TEST(Calibration, RecoversThePlantedSharpness) {
  Random random{1};
  const Tensor<double> scores = normal({20'000, 3}, random);
  Tensor<double> odds = scores;
  std::vector<Index> labels;
  for (Index i = 0; i < odds.rows(); ++i) {
    softmax(odds.view().row(i), 2.5);
    const double draw = random.uniform();
    labels.push_back(draw < odds(i, 0) ? 0 : 1 + static_cast<Index>(draw > 1 - odds(i, 2)));
  }
  EXPECT_NEAR(calibrate(scores, labels, std::vector<double>(labels.size(), 1)).sharpness, 2.5, 0.08);
}

}  // namespace
}  // namespace celm::test
