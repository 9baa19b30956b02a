// Receptive fields that ELM autoencoders learn.

#pragma once

#include <celm/filters/autoencoder.hpp>
#include <celm/filters/random.hpp>
#include <celm/layers/kernel.hpp>
#include <celm/layers/parallel.hpp>
#include <celm/layers/pooling.hpp>
#include <celm/layers/power.hpp>
#include <celm/layers/rectify.hpp>
#include <celm/layers/sequential.hpp>
#include <celm/models/architecture.hpp>
#include <celm/models/stages.hpp>

namespace celm {

struct ElmArf {
  static constexpr std::string_view name = "elm-arf";
  static constexpr std::string_view summary =
      "local and autoencoded global fields, then coding layers with skips, after Wu et al. 2020";

  Index filters = 48;
  Index size = 7;
  Index global = 64;
  Index codes = 256;
  Index hidden = 8000;

  void fields(Fields& list) {
    list.option("filters", filters, {1, 65536}, "local ones");
    list.option("size", size, {1, 128}, "side of each filter");
    list.option("global", global, {1, 65536}, "fields over the whole image");
    list.option("codes", codes, {1, 65536}, "nodes in the first coding layer");
    list.option("hidden", hidden, {1, 65536}, "nodes in the last coding layer");
  }

  Layer assemble(const Dataset& data, const Context& context) const {
    const Sequential local{standardized(RandomFilters{filters, size}, context, size / 4), SmoothRmsPool{7, 4, 2},
                           Power{}};
    const auto coder = [&](Index nodes, Activation activation, double gain) {
      return coding_layer(nodes, activation, gain, data, context);
    };
    return Sequential{Parallel{local, coder(global, Activation::identity, 0.1)},
                      Parallel{Sequential{}, coder(codes, Activation::tanh, 0.1)},
                      coder(hidden, Activation::sigmoid, 1.5)};
  }
};

struct ElmMaerf {
  static constexpr std::string_view name = "elm-maerf";
  static constexpr std::string_view summary =
      "three kinds of autoencoded field and a kernel map, after Wu et al. 2020";

  Index filters = 24;
  Index deep_filters = 128;
  Index codes = 384;
  Index landmarks = 6000;

  void fields(Fields& list) {
    list.option("filters", filters, {1, 65536}, "in the first stage");
    list.option("deep_filters", deep_filters, {1, 65536}, "in the second stage");
    list.option("codes", codes, {1, 65536}, "nodes in the second stage's encoder, which the other two follow");
    list.option("landmarks", landmarks, {1, 65536}, "of the kernel map");
  }

  Layer assemble(const Dataset& data, const Context& context) const {
    const auto coder = [&](Index nodes, double gain) {
      return coding_layer(nodes, Activation::identity, gain, data, context);
    };
    const Sequential local{SmoothPool{5, 3, 1}, coder(divide_up(codes, 3), 0.7)};
    const Sequential across_channels{standardized(AutoencoderFilters{deep_filters, 3}, context),
                                     Rectify{.two_sided = true}, SmoothRmsPool{5, 2}, Power{}, coder(codes, 1)};
    const Layer whole_maps = coder(divide_up(codes, 12), 0.7);
    return Sequential{
        standardized(smooth_filters(filters, 5), context, 1),
        Rectify{0.1, true},
        SmoothPool{3, 2, 1},
        Power{},
        Parallel{local, across_channels, whole_maps},
        Kernel{.count = std::min(landmarks, data.size()), .kernels = {.gamma = 0.3}, .nystrom = false}};
  }
};

}  // namespace celm
