#include <celm/celm.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/images.hpp"

namespace celm::test {
namespace {

TEST(Modalities, BalanceGivesEachBranchItsSpreadWhateverItsUnit) {
  Random random{1};
  Tensor<float> images = normal<float>({200, 4, 4, 2}, random);
  for (Index i = 1; i < images.size(); i += 2) images[i] = 1000 * images[i] + 5000;
  const Layer both =
      Layer{Parallel{Sequential{TakeChannels{0}, Balance{1}}, Sequential{TakeChannels{1}, Balance{3, true}}}}
          .fitted({images}, {});
  const Tensor<float> out = applied(both, images);
  const auto pixels = map(pixels_of(out.batch()));
  EXPECT_NEAR((pixels.col(0) - pixels.col(0).mean()).square().mean(), 1.0 / 16, 0.002);
  EXPECT_NEAR((pixels.col(1) - pixels.col(1).mean()).square().mean(), 9, 0.01);
}

/// Two views of three values. Their first values share the class, their second ones a nuisance, and the rest is
/// noise.
Dataset two_views(double nuisance) {
  Random random{4};
  Tensor<double> rows = normal({600, 6}, random);
  std::vector<Index> labels(rows.rows());
  for (Index i = 0; i < rows.rows(); ++i) {
    labels[i] = i % 2;
    const double shared = nuisance * random.normal();
    for (const Index view : {0, 3}) {
      rows(i, view) += 8 * static_cast<double>(labels[i]);
      rows(i, view + 1) += shared;
    }
  }
  return Dataset::labelled(rows, labels);
}

TEST(Modalities, CanonicalDirectionsAreThoseThatTheViewsShare) {
  const Dataset data = two_views(2);
  const auto strongest = [&](Index neighbours, Index row) {
    Tensor<double> weights =
        Layer{Correlate{3, 1, neighbours}}.fitted(data, {}).as<Correlate>()->weights.as<double>();
    map(weights) = map(weights).abs();
    return best_of(weights.view().row(row));
  };
  EXPECT_EQ(strongest(0, 0), 0);
  EXPECT_EQ(strongest(0, 1), 3);
  EXPECT_EQ(strongest(200, 0), 1);  // within a class, only the nuisance is shared
  EXPECT_EQ(strongest(200, 1), 4);

  const Tensor<double> pairs =
      data.samples.through(Layer{Correlate{3, 2, 0, 1e-9}}.fitted(data, {})).gather<double>();
  const auto correlation = [&](Index a, Index b) { return (map(pairs).col(a) * map(pairs).col(b)).mean(); };
  EXPECT_NEAR(correlation(0, 2), 16.0 / 17, 0.05);
  EXPECT_NEAR(correlation(1, 3), 4.0 / 5, 0.1);
  EXPECT_NEAR(correlation(0, 1), 0, 0.06);
}

TEST(Modalities, CollapseUsesOneSetOfWeightsOnEveryLevel) {
  Random random{1};
  const Tensor<double> maps = normal({2, 9, 9, 4}, random);
  const Layer tree =
      Layer{Collapse{{Convolution{.filters = RandomFilters{4, 3}, .stride = 3}, Activate{Activation::tanh}}}}
          .fitted({maps}, {});
  const Sequential& level = tree.as<Collapse>()->layers;
  EXPECT_EQ(error(applied(tree, maps), applied(level, applied(level, maps))), 0);
  EXPECT_THAT(failure([] { Layer{Collapse{}}.output_shape({3, 3, 1}); }), says("must shrink"));
}

TEST(Modalities, OneChannelIsRefused) {
  EXPECT_THAT(failure([] { Classifier{MmElmLrf{}}.fit(stripes(9)); }), says("two modalities", "12x12x1"));
}

}  // namespace

}  // namespace celm::test
