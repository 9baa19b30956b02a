// The cases that unguarded low precision gets wrong.

#include <celm/backend/rounded_block.hpp>
#include <celm/eval/metrics.hpp>

#include "support/problems.hpp"

namespace celm::test {
namespace {

/// Overlapping classes in a few dimensions, seen through many correlated features. The last rows are for testing.
class HardCase : public testing::TestWithParam<std::tuple<Index, Index>> {
 protected:
  static constexpr Index classes = 4;
  static constexpr Index test_rows = 4000;
  const Index rows = std::get<0>(GetParam());
  const Index width = std::get<1>(GetParam());
  Random random{7};
  Tensor<float> points = normal<float>({rows + test_rows, 12}, random);
  Tensor<float> features;
  std::vector<Index> labels;
  std::vector<double> weights;

  void SetUp() override {
    for (Index i = 0; i < points.rows(); ++i) {  // sorted by class, as folders are
      labels.push_back(i < rows ? i * classes / rows : i % classes);
      points(i, labels.back()) += i % 3 == 0 ? -3 : 3;
    }
    features = backend::product<float>(points, normal<float>({points.cols(), width}, random));
    map(features) = (map(features) / 4 + 0.3F).max(0);
  }

  /// Returns the precision that a fit from int8 ended in.
  Precision expect_the_accuracy_of_float64(double lambda) const {
    Dataset all = Dataset::labelled(features, labels);
    Dataset train = all.subset(first_indices(rows));
    train.weights = weights;
    const auto accuracy = [&](const RidgeFit& fit) {
      const Tensor<double> scores = outputs_of(fit.head, all.samples);
      double right = 0;
      for (Index i = rows; i < scores.rows(); ++i)
        right += static_cast<double>(best_of(scores.view().row(i)) == labels[i]);
      return right / test_rows;
    };
    const Problem problem = Problem::classification(train);
    const double exact = accuracy(fit_ridge(problem, {lambda}, in_double));
    EXPECT_GT(exact, 0.5);
    EXPECT_GT(accuracy(fit_ridge(problem, {lambda}, {.precision = Precision::float32})), exact - 0.003);
    const RidgeFit iterated = fit_ridge(problem, {lambda, Solver::cg}, {.precision = Precision::float32});
    EXPECT_GT(accuracy(iterated), exact - 0.003) << iterated.iterations;
    const RidgeFit rounded = fit_ridge(problem, {lambda}, {.precision = Precision::int8});
    EXPECT_GT(accuracy(rounded), exact - 0.003);
    EXPECT_EQ(rounded.lambda, lambda);
    return rounded.precision;
  }
};

INSTANTIATE_TEST_SUITE_P(PrimalAndDual, HardCase, testing::Values(std::tuple{4200, 400}, std::tuple{500, 700}));

TEST_P(HardCase, OrdinaryFeaturesStayInInt8) { EXPECT_EQ(expect_the_accuracy_of_float64(30), Precision::int8); }

TEST_P(HardCase, AFewSamplesAHundredTimesLarger) {
  for (Index i = 3; i < rows; i += 400) map(features.view().row(i)) *= 100;
  expect_the_accuracy_of_float64(30);
}

TEST_P(HardCase, AFewFeaturesAThousandTimesLarger) {
  map(features).leftCols(3) *= 1000;
  expect_the_accuracy_of_float64(30);
}

TEST_P(HardCase, ClassWeightsOfAHundredToOne) {
  for (Index i = 0; i < rows; ++i) weights.push_back(labels[i] == 0 ? 100 : 1);
  expect_the_accuracy_of_float64(30);
}

TEST_P(HardCase, FeaturesOfAThousandPlusNoise) {
  map(features) += 1000;
  EXPECT_EQ(expect_the_accuracy_of_float64(30), Precision::int8);
}

TEST_P(HardCase, VerySmoothFeatures) {
  for (Index i = 0; i < features.rows(); ++i) {
    for (Index j = 0; j < width; ++j) {
      features(i, j) = std::exp(
          -(map(points.view().row(i)) - map(points.view().row(j * 5 % points.rows()))).square().sum() / 2000);
    }
  }
  expect_the_accuracy_of_float64(1e-7);
}

TEST(Precision, ABreakdownIsReportedAndLambdaStays) {
  Random random{1};
  Problem problem = random_problem(300, 20, random);
  problem.features = backend::product<double>(problem.features.gather<double>(), normal({20, 100}, random));
  std::vector<std::string> notes;
  const Context context{.precision = Precision::int8,
                        .note = [&](const std::string& note) { notes.push_back(note); }};
  const RidgeFit fit = fit_ridge(problem, {1e-20}, context);
  EXPECT_EQ(fit.lambda, 1e-20);
  EXPECT_EQ(fit.solver, Solver::svd);
  EXPECT_THAT(notes, testing::Contains(says("in float64: fitted again by SVD")));
  const Affine exact = fit_ridge(problem, {0}, in_double).head;
  EXPECT_LT(error(outputs_of(fit.head, problem.features), outputs_of(exact, problem.features)), 1e-3);
}

}  // namespace
}  // namespace celm::test
