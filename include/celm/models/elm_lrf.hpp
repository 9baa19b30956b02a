#pragma once

#include <celm/filters/random.hpp>
#include <celm/layers/convolution.hpp>
#include <celm/layers/pooling.hpp>
#include <celm/layers/sequential.hpp>
#include <celm/models/architecture.hpp>

namespace celm {

/// The defaults are the published ones for NORB.
struct ElmLrf {
  static constexpr std::string_view name = "elm-lrf";
  static constexpr std::string_view summary =
      "orthogonal random filters and square-root pooling (Huang et al. 2015)";

  Index filters = 48;
  Index size = 4;
  Index radius = 3;
  Index stride = 1;

  void fields(Fields& list) {
    list.option("filters", filters, {1, 65536}, "number of filters");
    list.option("size", size, {1, 128}, "side of each filter");
    list.option("radius", radius, {0, 512}, "reach of the pooling window from its centre");
    list.option("stride", stride, {1, 512}, "step between pooled outputs");
  }

  Layer assemble(const Dataset& /*data*/, const Context& /*context*/) const {
    return Sequential{Convolution{RandomFilters{filters, size}}, SqrtPool{radius, stride}};
  }
};

/// Each stage halves the maps. Later stages have 3x3 filters, and the last one pools more widely.
struct MlElmLrf {
  static constexpr std::string_view name = "ml-elm-lrf";
  static constexpr std::string_view summary =
      "several stages of ELM-LRF, each reading the last one's maps as channels";

  Index stages = 2;
  Index filters = 16;
  Index last_filters = 160;
  Index size = 5;
  Index radius = 2;

  void fields(Fields& list) {
    list.option("stages", stages, {2, 12}, "pairs of convolution and pooling");
    list.option("filters", filters, {1, 4096}, "in the first stage; they double in each middle one");
    list.option("last_filters", last_filters, {1, 65536}, "in the last stage");
    list.option("size", size, {1, 128}, "side of the first stage's filters");
    list.option("radius", radius, {0, 512}, "reach of the last stage's pooling window");
  }

  Layer assemble(const Dataset& /*data*/, const Context& /*context*/) const {
    Sequential net;
    for (Index stage = 0; stage < stages; ++stage) {
      const bool is_last = stage + 1 == stages;
      const RandomFilters bank{is_last ? last_filters : filters << stage, stage == 0 ? size : 3};
      net.layers.emplace_back(Convolution{.filters = bank, .padding = stage == 0 || is_last ? 0 : 1});
      net.layers.emplace_back(SqrtPool{.radius = is_last ? radius : 1, .stride = 2});
    }
    return net;
  }
};

}  // namespace celm
