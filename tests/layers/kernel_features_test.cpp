#include <celm/celm.hpp>

#include "support/checks.hpp"
#include "support/images.hpp"
#include "support/problems.hpp"

namespace celm::test {
namespace {

using backend::product, backend::transposed;

/// Points around (5, 5, ...) that vary along three directions, by 9, 3 and 1.
Tensor<double> flat_cloud(Index count, Random& random) {
  Tensor<double> spread = normal({count, 3}, random);
  map(spread).col(0) *= 9;
  map(spread).col(1) *= 3;
  Tensor<double> points = product<double>(spread, backend::orthonormalise(normal({3, 20}, random)));
  map(points) += 5;
  return points;
}

TEST(Project, KeepsTheGeometryOfLowRankDataAndZeroesSpareOutputs) {
  Random random{1};
  Tensor<double> points = flat_cloud(300, random);
  const Tensor<double> projected = applied(Layer{Project{5}}.fitted({points}, in_double), points);
  remove_column_means(points);
  map(points) /= std::sqrt(map(points).square().sum() / 300);
  EXPECT_LT(error(product<double>(projected, transposed(projected)), product<double>(points, transposed(points))),
            1e-5);
  EXPECT_LT(map(projected).rightCols(2).abs().maxCoeff(), 1e-4);
}

TEST(Project, FullWhiteningEvensOutTheVariances) {
  Random random{1};
  const Tensor<double> points = flat_cloud(300, random);
  const Tensor<double> projected = applied(Layer{Project{3, 1}}.fitted({points}, {}), points);
  EXPECT_LT((map(projected).square().colwise().mean() - 1.0 / 3).abs().maxCoeff(), 0.01);
}

TEST(Landmarks, NystromFeaturesOfAllSamplesReproduceTheKernel) {
  Random random{1};
  Tensor<double> points = normal({30, 12}, random);
  const Layer layer = Landmarks{.count = 40, .gamma = 2, .nystrom = true};
  const Tensor<double> features = applied(layer.fitted({points}, in_double), points);
  normalise_rows(points);
  Tensor<double> kernel = product<double>(points, transposed(points));
  map(kernel) = (2 * (map(kernel) - 1)).exp();
  EXPECT_LT(error(product<double>(features, transposed(features)), kernel), 1e-4);
}

TEST(Landmarks, TheHardestLieNearTheBorderBetweenClasses) {
  Random random{1};
  Tensor<double> points = normal({2000, 3}, random);
  normalise_rows(points);
  std::vector<Index> labels;
  for (Index i = 0; i < points.rows(); ++i) labels.push_back(points(i, 0) > 0 ? 1 : 0);
  const auto distance_from_border = [&](double hardest) {
    const Layer layer =
        Layer{Landmarks{.count = 64, .hardest = hardest}}.fitted(Dataset::labelled(points, labels), {});
    return map(layer.as<Landmarks>()->weights.as<float>()).col(0).abs().mean();
  };
  EXPECT_GT(distance_from_border(1), 0.4);
  EXPECT_LT(distance_from_border(0.1), 0.15);
}

TEST(Landmarks, NoneIsASampleThatTheSolverHoldsOut) {
  Tensor<double> points(100, 100);
  map(points).matrix().setIdentity();
  const Dataset data{points};
  const Context context{.seed = 5};
  const Layer layer = Layer{Landmarks{.count = 70}}.fitted(data, context.part(3));
  const std::vector<Index> fitted = fitting_rows(data, context);
  const Tensor<float>& landmarks = layer.as<Landmarks>()->weights.as<float>();
  EXPECT_EQ(fitted.size(), 80);
  for (Index k = 0; k < 70; ++k) EXPECT_THAT(fitted, testing::Contains(best_of(landmarks.view().row(k))));
}

TEST(Landmarks, TheExactFitIsThatOfNystromsFeatures) {
  const Dataset data = patterns(50, 3, 1, 0.3, 6);
  const auto scores = [&](const Landmarks& landmarks) {
    Classifier model{Sequential{Project{10}, landmarks}};
    model.fit(data, {.lambda = 0.1, .precision = Precision::float64});
    return model.scores(patterns(20, 3, 2, 0.3, 6).samples);
  };
  EXPECT_LT(error(scores({.count = 60, .exact = true}), scores({.count = 50, .nystrom = true})), 1e-3);
}

}  // namespace
}  // namespace celm::test
