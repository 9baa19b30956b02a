#include <complex>

#include <celm/celm.hpp>

#include "support/checks.hpp"
#include "support/images.hpp"

namespace celm::test {
namespace {

TEST(Nodes, EachKindFollowsItsFormula) {
  Random random{1};
  Tensor<double> x = normal({40, 5}, random);
  map(x) += 3;
  std::vector<Index> labels = first_indices(40);
  for (Index& label : labels) label %= 2;
  const Dataset data = Dataset::labelled(x, labels);
  const auto fitted = [&](RandomDense layer) {
    layer.fit(data, {.precision = Precision::float64});
    return layer;
  };
  const auto inputs_of = [&](const RandomDense& layer) { return applied(Affine{layer.weights, layer.bias}, x); };

  const RandomDense cubic = fitted({.hidden = 6, .nodes = Nodes::polynomial});
  EXPECT_LT((map(applied(cubic, x)) - map(inputs_of(cubic)).cube()).abs().maxCoeff(), 1e-12);

  const RandomDense complex = fitted({.hidden = 3, .nodes = Nodes::complex});
  const std::complex<double> expected = std::sinh(std::complex{inputs_of(complex)(7, 1), inputs_of(complex)(7, 4)});
  EXPECT_LT(std::abs(std::complex{applied(complex, x)(7, 1), applied(complex, x)(7, 4)} - expected), 1e-12);

  const Tensor<double> bumps = applied(fitted({.hidden = 6, .nodes = Nodes::rbf}), x);
  const Tensor<double> sides =
      applied(fitted({.hidden = 6, .activation = Activation::identity, .gain = 1, .nodes = Nodes::constrained}), x);
  for (Index node = 0; node < 6; ++node) {
    Index centre = 0;
    EXPECT_NEAR(map(bumps).col(node).maxCoeff(&centre), 1, 1e-12);
    const auto width_at = [&](Index i) {
      return -std::log(bumps(i, node)) / (map(x).row(i) - map(x).row(centre)).square().sum();
    };
    EXPECT_NEAR(width_at((centre + 1) % 40), width_at((centre + 2) % 40), 1e-9);
    Index high = 0;
    Index low = 0;
    EXPECT_LT((map(sides).col(node) - 1).abs().minCoeff(&high) + (map(sides).col(node) + 1).abs().minCoeff(&low),
              1e-12);
    EXPECT_NE(labels[high], labels[low]);
  }
}

TEST(Nodes, FourierNodesStandForAGaussianKernel) {
  const Tensor<double> x = tensor<double>({2, 1}, {-1, 1});
  const Tensor<double> h =
      applied(Layer{RandomDense{.hidden = 20'000, .gain = 0.5, .nodes = Nodes::fourier}}.fitted({x}, {}), x);
  EXPECT_NEAR(2 * (map(h).row(0) * map(h).row(1)).mean(), std::exp(-0.5), 0.02);
}

TEST(Nodes, EachKernelAndTheirSumFollowTheirFormulas) {
  Random random{2};
  Tensor<double> x = normal({21, 7}, random);
  map(x) = 4 * map(x) + 9;
  const Tensor<double> raw = x;
  remove_column_means(x);
  map(x) /= std::sqrt(map(x).square().sum() / 21);
  const Eigen::ArrayXXd above = map(raw).rowwise() - map(raw).colwise().minCoeff();
  for (const KernelSum& sum :
       {KernelSum{1, 0, 0, 0, 0.7}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}, {1, 2, 3, 4, 0.7}}) {
    Tensor<double> expected(21, 21);
    for (Index n = 0; n < expected.size(); ++n) {
      const auto [i, j] = std::div(n, Index{21});
      const double dot = (map(x).row(i) * map(x).row(j)).sum();
      expected[n] = sum.rbf * std::exp(-0.7 * (map(x).row(i) - map(x).row(j)).square().sum()) +
                    sum.polynomial * std::pow((dot + 1) / 2, 3) + sum.linear * dot +
                    sum.intersection * above.row(i).min(above.row(j)).sum() / (above.sum() / 21);
    }
    const Layer layer = Layer{Kernel{21, sum}}.fitted({raw}, {.precision = Precision::float64});
    on_each_isa([&] {
      EXPECT_LT(error(applied(layer, raw), expected), 1e-12);
      EXPECT_LT(error(applied(layer, raw.cast<float>()), expected), 1e-5);
    });
  }
}

TEST(Nodes, NystromsFeaturesReproduceAKernelOfLowRank) {
  Random random{3};
  const Tensor<double> x = normal({60, 3}, random);
  Kernel layer{10, {.rbf = 0, .linear = 1}};
  layer.fit({x}, {.precision = Precision::float64});
  const Tensor<double> features = applied(layer, x);
  Tensor<double> scaled = x;
  map(scaled) = (map(x).rowwise() - map(layer.centre.as<double>().values())) * layer.scales.as<double>()[0];
  const auto gram = [](const Tensor<double>& rows) {
    return backend::product<double>(rows, backend::transposed(rows));
  };
  EXPECT_LT(error(gram(features), gram(scaled)), 1e-8);
}

TEST(Nodes, ScaledColumnsHaveNoUnits) {
  const Tensor<double> x =
      tensor<double>({4, 3}, {1e9 + 1, 0.001, 7, 1e9 + 3, 0.003, 7, 1e9 + 1, 0.003, 7, 1e9 + 3, 0.001, 7});
  EXPECT_LT(error(applied(Layer{ScaleColumns{}}.fitted({x}, {}), x),
                  tensor<double>({12}, {-1, -1, 0, 1, 1, 0, -1, 1, 0, 1, -1, 0})),
            1e-9);
}

}  // namespace
}  // namespace celm::test
