// Networks whose filters are solved for, one layer after another.

#pragma once

#include <celm/filters/autoencoder.hpp>
#include <celm/filters/part.hpp>
#include <celm/filters/random.hpp>
#include <celm/layers/activate.hpp>
#include <celm/layers/local_contrast.hpp>
#include <celm/layers/pooling.hpp>
#include <celm/layers/power.hpp>
#include <celm/layers/rectify.hpp>
#include <celm/layers/target_propagation.hpp>
#include <celm/models/architecture.hpp>
#include <celm/models/stages.hpp>

namespace celm {

struct ElmCnn {
  static constexpr std::string_view name = "elm-cnn";
  static constexpr std::string_view summary = "filters and biases from autoencoders, after Khellal et al. 2018";

  Index filters = 32;
  Index deep_filters = 256;
  Index last_filters = 320;

  void fields(Fields& list) {
    list.option("filters", filters, {1, 65536}, "in the first stage");
    list.option("deep_filters", deep_filters, {1, 65536}, "in the second stage");
    list.option("last_filters", last_filters, {1, 65536}, "of the 1x1 convolution");
  }

  Layer assemble(const Dataset& /*data*/, const Context& context) const {
    const auto solved = [&](Index count, Index size, Index padding) {
      return Convolution{.filters = AutoencoderFilters{.count = count, .size = size, .biased = true},
                         .padding = padding,
                         .rounded = context.allows_rounding()};
    };
    return Sequential{
        solved(filters, 5, 1),      Activate{}, SmoothPool{3, 2, 1}, solved(deep_filters, 3, 0), Activate{},
        solved(last_filters, 1, 0), Activate{}, SmoothPool{5, 2}};
  }
};

struct CnnMlElm {
  static constexpr std::string_view name = "cnn-ml-elm";
  static constexpr std::string_view summary =
      "contrast normalisation, autoencoder filters and an ML-ELM, after Yoo and Oh 2016";

  Index filters = 24;
  Index deep_filters = 128;
  Index width = 512;
  Index hidden = 6000;

  void fields(Fields& list) {
    list.option("filters", filters, {1, 65536}, "in the first stage");
    list.option("deep_filters", deep_filters, {1, 65536}, "in the second stage");
    list.option("width", width, {1, 65536}, "nodes in the narrow autoencoder");
    list.option("hidden", hidden, {1, 65536}, "nodes in the wide one");
  }

  Layer assemble(const Dataset& data, const Context& context) const {
    return Sequential{LocalContrast{.floor = 0.3},
                      standardized(smooth_filters(filters, 5), context, 1),
                      Rectify{0.1, true},
                      SmoothPool{3, 2, 1},
                      Power{},
                      standardized(AutoencoderFilters{deep_filters, 3}, context),
                      Rectify{.two_sided = true},
                      SmoothRmsPool{5, 2},
                      Power{},
                      coding_layer(width, Activation::identity, 1, data, context),
                      coding_layer(hidden, Activation::sigmoid, 1.5, data, context)};
  }
};

struct NinElm {
  static constexpr std::string_view name = "nin-elm";
  static constexpr std::string_view summary =
      "a small ELM as each convolution, which detects kinds of patch, after Park and Yang 2019";

  Index parts = 32;
  Index deep_parts = 192;
  bool solved = true;

  void fields(Fields& list) {
    list.option("parts", parts, {1, 65536}, "in the first stage");
    list.option("deep_parts", deep_parts, {1, 65536}, "in the second stage");
    list.option("solved", solved, "false gives random filters in place of the detectors");
  }

  Layer assemble(const Dataset& /*data*/, const Context& context) const {
    const auto stage = [&](Index count, Index size, const SmoothPool& pool) {
      const Layer detectors = standardized(
          solved ? Filters{PartFilters{.count = count, .floor = 0.5}} : RandomFilters{count, 1}, context);
      return Sequential{standardized(RandomFilters{std::max<Index>(count, 64), size}, context),
                        Activate{Activation::sigmoid},
                        detectors,
                        Rectify{},
                        pool,
                        Power{}};
    };
    return Sequential{stage(parts, 5, {3, 2, 1}), stage(deep_parts, 3, {5, 2, 1})};
  }
};

struct TargetProp {
  static constexpr std::string_view name = "target-prop";
  static constexpr std::string_view summary =
      "three convolutions that learn from targets carried back, after Kim et al. 2017";

  Index filters = 16;
  Index last_filters = 256;
  Index sweeps = 8;

  void fields(Fields& list) {
    list.option("filters", filters, {1, 65536}, "in the first convolution; the second has three times as many");
    list.option("last_filters", last_filters, {1, 65536}, "in the third");
    list.option("sweeps", sweeps, {0, 1000}, "0 keeps the random filters");
  }

  Layer assemble(const Dataset& /*data*/, const Context& context) const {
    const auto random = [&](Index count, Index size) { return standardized(RandomFilters{count, size}, context); };
    return TargetPropagation{{random(filters, 5), Activate{}, MeanPool{}, random(3 * filters, 3), Activate{},
                              MeanPool{}, random(last_filters, 3), Activate{}},
                             sweeps};
  }
};

}  // namespace celm
