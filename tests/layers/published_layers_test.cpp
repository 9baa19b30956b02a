#include <celm/celm.hpp>
#include <celm/solvers/lasso.hpp>

#include "support/checks.hpp"
#include "support/images.hpp"

namespace celm::test {
namespace {

TEST(PublishedLayers, EachChannelRunsItsLayersOnEachPlane) {
  Random random{1};
  const Tensor<double> images = normal({2, 5, 6, 3}, random);
  const Tensor<double> filters = normal({2, 3, 3, 1}, random);
  Tensor<double> spread{Shape{6, 3, 3, 3}};  // each filter once for each channel, with zeros in the others
  for (Index f = 0; f < 6; ++f) {
    for (Index tap = 0; tap < 9; ++tap) spread(f, 3 * tap + f / 2) = filters(f % 2, tap);
  }
  const auto output = [&](const Layer& layer) {
    return applied(layer.fitted({images}, {.precision = Precision::float64}), images);
  };
  EXPECT_LT(
      error(output(EachChannel{{Convolution{GivenFilters{filters}}}}), output(Convolution{GivenFilters{spread}})),
      1e-14);
}

TEST(PublishedLayers, SignsBecomeCodesAndBlocksCountThem) {
  const Tensor<float> maps = tensor<float>({1, 2, 3, 2}, {1, 1, -1, 2, 0, 0, 3, 0, 5, 5, 1e-7F, -1});
  const Tensor<float> codes = applied(BinaryHash{}, maps);
  EXPECT_EQ(error(codes, tensor<float>({6}, {3, 2, 0, 1, 3, 0})), 0);
  EXPECT_EQ(error(applied(BlockHistogram{4, 2, 1}, codes), tensor<float>({8}, {0, 1, 1, 2, 2, 0, 1, 1})), 0);
  EXPECT_EQ(error(applied(BlockHistogram{2, 2, 2}, maps), tensor<float>({4}, {0, 1, 1, 1})), 0);
}

TEST(PublishedLayers, StochasticPoolingPredictsTheMeanOfItsDraws) {
  const Tensor<float> window = tensor<float>({1, 2, 2, 1}, {1, 0, -3, 4});
  EXPECT_FLOAT_EQ(applied(StochasticPool{}, window)[0], 26.0F / 8);
  const Source draws = StochasticPool{}.fit({Source{window}.subset(std::vector<Index>(4000, 0))}, {}).samples;
  const Tensor<float> drawn = draws.gather();
  for (const float value : {0.0F, 1.0F, 3.0F, 4.0F})
    EXPECT_NEAR((map(drawn) == value).cast<double>().mean(), value / 8, 0.03);
  EXPECT_EQ(error(draws.gather(), drawn), 0);
}

TEST(PublishedLayers, AResidualAddsItsLayers) {
  EXPECT_EQ(
      error(applied(Residual{{Activate{}}, 0.5}, tensor<float>({1, 2}, {-2, 4})), tensor<float>({2}, {-2, 6})), 0);
  EXPECT_THAT(failure([] { Residual{{MaxPool{}}}.output_shape({4, 4, 1}); }), says("must keep the shape"));
}

TEST(PublishedLayers, FistaMeetsTheConditionsOfTheLasso) {
  Random random{2};
  const Tensor<double> h = normal({50, 8}, random);
  const Tensor<double> t = normal({50, 3}, random);
  const Affine head =
      solve_lasso(sum_equations({h, t, false}, Precision::float64), 12, 500, {.precision = Precision::float64});
  Tensor<double> residuals = t;
  map(residuals) -= map(applied(head, h));
  const Tensor<double> pull = backend::product<double>(backend::transposed(residuals), h);
  const Tensor<double>& weights = head.weights.as<double>();
  for (Index i = 0; i < weights.size(); ++i)
    EXPECT_NEAR(2 * pull[i], weights[i] == 0 ? 0 : std::copysign(12, weights[i]), weights[i] == 0 ? 12 : 1e-6);
  EXPECT_THAT((map(weights) == 0).count(), testing::AllOf(testing::Gt(3), testing::Lt(21)));
}

TEST(PublishedLayers, AStandardizedAutoencoderIgnoresScaleAndOffset) {
  Random random{3};
  const Tensor<double> x = normal({80, 12}, random);
  Tensor<double> moved = x;
  map(moved) = 1000 * map(x) + 5e4;
  const auto code = [](const Tensor<double>& rows) {
    return applied(
        Layer{Autoencoder{.hidden = 7, .standardized = true}}.fitted({rows}, {.precision = Precision::float64}),
        rows);
  };
  EXPECT_LT(error(code(moved), code(x)), 1e-8);
}

Affine constant_scores(std::initializer_list<float> scores) {
  return {Tensor<float>(3, 1), tensor<float>({3}, scores)};
}

TEST(PublishedLayers, VotesGoByNumberAndScoresBySize) {
  Committee committee{
      {constant_scores({0.5, 0.4, 0}), constant_scores({0.5, 0.4, 0}), constant_scores({-1, 1, 0.3F})}};
  const Tensor<float> any(1, 1);
  EXPECT_LT(error(applied(committee, any), tensor<float>({3}, {0, 0.6F, 0.1F})), 1e-6);
  committee.votes = true;
  EXPECT_EQ(best_of(applied(committee, any).values()), 0);
  committee.members.erase(committee.members.begin());
  EXPECT_EQ(best_of(applied(committee, any).values()), 1);  // the scores break the tie
}

TEST(PublishedLayers, ARidgePassesOnScoresThatDidNotSeeTheirRow) {
  Random random{4};
  std::vector<Index> labels = first_indices(60);
  for (Index& label : labels) label = random.below(2);
  const Dataset noise = Dataset::labelled(normal({60, 300}, random), labels);
  Layer head = Ridge{2};
  const Tensor<float> passed_on = fit_scores(head, noise, {});
  Problem others = Problem::of(noise);
  const double lambda = fit_ridge(others, {}).lambda;
  others.weights.edit().assign(60, 1);
  others.weights.edit()[5] = 0;
  const std::array row{Index{5}};
  EXPECT_LT(error(passed_on.pick(row), noise.samples.through(fit_ridge(others, {lambda}).head).gather(row)), 1e-5);
  EXPECT_GT(error(passed_on.pick(row), noise.samples.through(head).gather(row)), 1e-3);
}

TEST(PublishedLayers, ARecursiveStackMovesItsInputByTheScores) {
  Recursive stack{{constant_scores({1, 0, 2}), Affine{tensor<float>({1, 1}, {3})}}};
  stack.directions = tensor<float>({1, 4}, {0.1F, 5, 0.2F, -0.3F});
  EXPECT_NEAR(applied(stack, tensor<float>({1, 1}, {0.25}))[0], std::tanh(0.75 - 0.9 * std::tanh(0.75)), 1e-6);
}

TEST(PublishedLayers, ATreeOfLinearNodesLearnsWhatItsRootCannot) {
  const auto band = [](Index count, std::uint64_t seed) {  // class 1 lies in the middle
    Random random{seed};
    Tensor<double> x(count, 1);
    std::vector<Index> labels;
    for (double& value : x.values()) {
      value = random.uniform();
      labels.push_back(value > 0.5 && value < 0.85 ? 1 : 0);
    }
    return Dataset::labelled(std::move(x), labels);
  };
  const auto accuracy = [&](Index depth) {
    Classifier model{Tree{.depth = depth}};
    model.fit(band(600, 1));
    return evaluate(model, band(300, 2)).accuracy();
  };
  EXPECT_LT(accuracy(1), 0.75);
  EXPECT_GT(accuracy(8), 0.95);
}

TEST(PublishedLayers, PropagatedTargetsLowerTheLossOnNewImages) {
  const auto loss = [](Index sweeps) {
    const auto random = [](Index count) {
      return Convolution{.filters = RandomFilters{count, 3}, .standardized = true};
    };
    Classifier model{
        TargetPropagation{{random(2), Activate{}, MeanPool{}, random(2), Activate{}, MeanPool{4, 4}}, sweeps}};
    model.fit(stripes(400, {14, 14, 1}, 1, 3));
    const Dataset test = stripes(300, {14, 14, 1}, 2, 3);
    return (map(model.scores(test.samples)) - map(Problem::of(test).targets.gather())).square().mean();
  };
  EXPECT_LT(loss(6), 0.8 * loss(0));
}

}  // namespace
}  // namespace celm::test
