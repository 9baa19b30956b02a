// Models whose filters are at least partly drawn, and not learned.

#pragma once

#include <celm/filters/gabor.hpp>
#include <celm/filters/patch.hpp>
#include <celm/filters/pca.hpp>
#include <celm/filters/radial.hpp>
#include <celm/filters/random.hpp>
#include <celm/filters/stroke.hpp>
#include <celm/layers/each_channel.hpp>
#include <celm/layers/pooling.hpp>
#include <celm/layers/power.hpp>
#include <celm/layers/project.hpp>
#include <celm/layers/random_dense.hpp>
#include <celm/layers/rectify.hpp>
#include <celm/models/architecture.hpp>
#include <celm/models/stages.hpp>

namespace celm {

struct MixedFilters {
  static constexpr std::string_view name = "mixed-filters";
  static constexpr std::string_view summary =
      "random, patch, PCA, Gabor and radial filters in two stages, after dos Santos et al. 2019";

  Index filters = 6;
  Index deep_filters = 64;

  void fields(Fields& list) {
    list.option("filters", filters, {1, 24}, "of each kind in the first stage");
    list.option("deep_filters", deep_filters, {1, 4096},
                "of each learned kind and of the random one in the second");
  }

  Layer assemble(const Dataset& /*data*/, const Context& context) const {
    const Filters first = RandomFilters{filters, 5} + PatchFilters{filters, 5} + PcaFilters{filters, 5} +
                          GaborFilters{filters, 5} + RadialFilters{filters, 5};
    const Filters second = RandomFilters{deep_filters, 3} + PatchFilters{deep_filters, 3} +
                           PcaFilters{std::min(deep_filters, 9 * first.count()), 3};
    return Sequential{
        standardized(first, context, 1), Rectify{}, SmoothPool{3, 2, 1}, Power{}, standardized(second, context),
        SmoothRmsPool{5, 2, 1},          Power{}};
  }
};

struct ShallowConv {
  static constexpr std::string_view name = "shallow-conv";
  static constexpr std::string_view summary =
      "drawn filters, L2 pooling and squared constrained nodes, after McDonnell and Vladusich 2015";

  Index filters = 43;
  Index window = 9;
  Index stride = 4;
  Index components = 300;
  Index hidden = 12000;

  void fields(Fields& list) {
    list.option("filters", filters, {4, 4096}, "rings, bars and corners");
    list.option("window", window, {1, 1024}, "side of the pooling window");
    list.option("stride", stride, {1, 512}, "step between pooled outputs");
    list.option("components", components, {1, 65536}, "principal ones of the pooled maps, which the nodes read");
    list.option("hidden", hidden, {1, 1e6}, "number of nodes");
  }

  Layer assemble(const Dataset& /*data*/, const Context& context) const {
    const EachChannel maps{{Convolution{.filters = StrokeFilters{filters, 7}, .padding = 3},
                            SmoothRmsPool{window, stride, window / 3}, Power{}}};
    const Project principal{.count = components, .whitening = 0.5, .rounded = context.allows_rounding()};
    return Sequential{maps, principal,
                      RandomDense{hidden, Activation::square, 1, context.allows_rounding(), Nodes::constrained}};
  }
};

}  // namespace celm
