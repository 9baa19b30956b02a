#pragma once

#include <celm/filters/gabor.hpp>
#include <celm/filters/random.hpp>
#include <celm/layers/convolution.hpp>
#include <celm/layers/each_channel.hpp>
#include <celm/layers/parallel.hpp>
#include <celm/layers/pooling.hpp>
#include <celm/layers/residual.hpp>
#include <celm/layers/sequential.hpp>
#include <celm/layers/stochastic_pool.hpp>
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

struct ElmHlrf {
  static constexpr std::string_view name = "elm-hlrf";
  static constexpr std::string_view summary =
      "ELM-LRF with Gabor and random filters together, after He et al. 2019";

  Index gabor = 24;
  Index random = 24;
  Index size = 7;
  Index radius = 2;
  Index stride = 2;

  void fields(Fields& list) {
    list.option("gabor", gabor, {1, 65536}, "number of Gabor filters");
    list.option("random", random, {1, 65536}, "number of random filters");
    list.option("size", size, {3, 128}, "side of each filter");
    list.option("radius", radius, {0, 512}, "reach of the pooling window from its centre");
    list.option("stride", stride, {1, 512}, "step between pooled outputs");
  }

  Layer assemble(const Dataset& /*data*/, const Context& /*context*/) const {
    return Sequential{Convolution{GaborFilters{gabor, size, 6} + RandomFilters{random, size}},
                      SqrtPool{radius, stride}};
  }
};

struct MsElmLrf {
  static constexpr std::string_view name = "ms-elm-lrf";
  static constexpr std::string_view summary = "ELM-LRF at several scales side by side, perhaps on each channel";

  Index scales = 3;
  Index filters = 25;
  Index radius = 2;
  Index stride = 2;
  bool per_channel = false;

  void fields(Fields& list) {
    list.option("scales", scales, {1, 16}, "filter sizes: 5, 7, 9 and so on");
    list.option("filters", filters, {1, 65536},
                "of the smallest size; the others have twice as many, and a stride that is one longer");
    list.option("radius", radius, {0, 512}, "reach of the pooling window from its centre");
    list.option("stride", stride, {1, 512}, "step between pooled outputs");
    list.option("per_channel", per_channel, "give each channel a branch");
  }

  Layer assemble(const Dataset& /*data*/, const Context& /*context*/) const {
    Parallel branches;
    branches.branches.emplace_back(Sequential{Convolution{RandomFilters{filters, 5}}, SqrtPool{radius, stride}});
    for (Index scale = 1; scale < scales; ++scale)
      branches.branches.emplace_back(
          Sequential{Convolution{RandomFilters{2 * filters, 5 + 2 * scale}}, SqrtPool{radius, stride + 1}});
    return per_channel ? Layer{EachChannel{{branches}}} : Layer{branches};
  }
};

/// How a middle stage's maps join those that it read.
enum class Links { none, residual, dense };

constexpr auto names_of(Links) { return std::to_array<std::string_view>({"none", "residual", "dense"}); }

/// The first and the last stage halve the maps, and so does each middle one without links. Later stages have 3x3
/// filters.
struct MlElmLrf {
  static constexpr std::string_view name = "ml-elm-lrf";
  static constexpr std::string_view summary =
      "several stages of ELM-LRF, each reading the last one's maps as channels";

  Index stages = 2;
  Index filters = 16;
  Index last_filters = 160;
  Index size = 5;
  Index radius = 2;
  Links links = Links::residual;
  bool stochastic = false;

  void fields(Fields& list) {
    list.option("stages", stages, {2, 12}, "pairs of convolution and pooling");
    list.option("filters", filters, {1, 4096},
                "in the first stage, and in each middle one; without links they double");
    list.option("last_filters", last_filters, {1, 65536}, "in the last stage");
    list.option("size", size, {1, 128}, "side of the first stage's filters");
    list.option("radius", radius, {0, 512}, "reach of the last stage's pooling window");
    list.option("links", links, "a middle stage is added to its input, or joined to it as more channels");
    list.option("stochastic", stochastic, "end in stochastic pooling, after Pang and Yang 2016");
  }

  Layer assemble(const Dataset& /*data*/, const Context& /*context*/) const {
    Sequential net{Convolution{RandomFilters{filters, size}}, SqrtPool{1, 2}};
    for (Index stage = 1; stage + 1 < stages; ++stage) net.layers.push_back(middle_stage(stage));
    net.layers.emplace_back(Convolution{RandomFilters{last_filters, 3}});
    net.layers.emplace_back(SqrtPool{radius, stochastic ? 1 : 2});
    if (stochastic) net.layers.emplace_back(StochasticPool{{3, 2, 1}});
    return net;
  }

 private:
  Layer middle_stage(Index stage) const {
    if (links == Links::none)
      return Sequential{Convolution{.filters = RandomFilters{filters << stage, 3}, .padding = 1}, SqrtPool{1, 2}};
    const Sequential added{Convolution{.filters = RandomFilters{filters, 3}, .padding = 1}, SqrtPool{0, 1}};
    return links == Links::residual ? Layer{Residual{added, 0.1}} : Layer{Parallel{Sequential{}, added}};
  }
};

}  // namespace celm
