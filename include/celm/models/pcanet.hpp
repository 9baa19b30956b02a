// PCANet and the models that change its filters.

#pragma once

#include <celm/filters/autoencoder.hpp>
#include <celm/filters/pca.hpp>
#include <celm/filters/two_d_pca.hpp>
#include <celm/layers/convolution.hpp>
#include <celm/layers/each_channel.hpp>
#include <celm/layers/hashing.hpp>
#include <celm/layers/pooling.hpp>
#include <celm/layers/power.hpp>
#include <celm/models/architecture.hpp>

namespace celm {

/// Two linear stages, of which the second filters each of the first one's maps alone. Its signs make a code for
/// each pixel, and the features are the square roots of the codes' counts in blocks. The defaults are PCANet's for
/// MNIST.
struct HashingNetwork {
  Index filters = 8;
  Index bits = 8;
  Index size = 7;
  Index block = 7;
  Index stride = 4;

  void fields(Fields& list) {
    list.option("filters", filters, {1, 4096}, "in the first stage");
    list.option("bits", bits, {1, 16}, "filters in the second stage");
    list.option("size", size, {1, 128}, "side of each filter");
    list.option("block", block, {1, 1024}, "side of each histogram's block");
    list.option("stride", stride, {1, 1024}, "step between blocks");
  }

 protected:
  /// `between` comes between the second stage and the codes.
  template <class Bank>
  Layer with_filters(const Sequential& between = {}) const {
    const auto stage = [&](Index count) { return Convolution{.filters = Bank{count, size}, .padding = size / 2}; };
    Sequential second{stage(bits)};
    second.layers.append_range(between.layers);
    second.layers.emplace_back(BinaryHash{});
    return Sequential{stage(filters), EachChannel{second}, BlockHistogram{Index{1} << bits, block, stride},
                      Power{}};
  }
};

struct PcaNet : HashingNetwork {
  static constexpr std::string_view name = "pcanet";
  static constexpr std::string_view summary = "PCA filters, binary codes and block histograms (Chan et al. 2015)";

  Layer assemble(const Dataset& /*data*/, const Context& /*context*/) const { return with_filters<PcaFilters>(); }
};

struct TwoDPcaNet : HashingNetwork {
  static constexpr std::string_view name = "2dpcanet";
  static constexpr std::string_view summary = "PCANet with filters of rank one, after Yu and Wu 2018";

  Layer assemble(const Dataset& /*data*/, const Context& /*context*/) const {
    return with_filters<TwoDPcaFilters>();
  }
};

struct ElmAeNet : HashingNetwork {
  static constexpr std::string_view name = "elmaenet";
  static constexpr std::string_view summary = "PCANet with autoencoder filters, after Chang et al. 2020";

  /// These filters are more alike than PCA's, so there are more of them, in fewer blocks.
  ElmAeNet() : HashingNetwork{.filters = 16, .block = 10, .stride = 6} {}

  Layer assemble(const Dataset& /*data*/, const Context& /*context*/) const {
    return with_filters<AutoencoderFilters>();
  }
};

struct PcaNetElmAe : HashingNetwork {
  static constexpr std::string_view name = "pcanet-elm-ae";
  static constexpr std::string_view summary = "the same with max pooling before the codes, after Cui et al. 2017";

  Layer assemble(const Dataset& /*data*/, const Context& /*context*/) const {
    return with_filters<AutoencoderFilters>({MaxPool{2, 1, 1}});
  }
};

}  // namespace celm
