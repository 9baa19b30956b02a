#pragma once

// Models of two modalities, such as colour and depth or two cameras, that are channels of one image.

#include <celm/filters/random.hpp>
#include <celm/layers/balance.hpp>
#include <celm/layers/channels.hpp>
#include <celm/layers/collapse.hpp>
#include <celm/layers/correlate.hpp>
#include <celm/layers/standardize.hpp>
#include <celm/models/architecture.hpp>
#include <celm/models/head.hpp>
#include <celm/models/kernel_network.hpp>
#include <celm/models/stages.hpp>

namespace celm {

/// The options that they share, and the layers that give each modality a branch.
struct TwoModalities {
  Index first = 0;
  double share = 0.5;
  Index size = 32;
  Index filters = 32;

  void fields(Fields& list) {
    list.option("first", first, {0, 1e6}, "channels of the first modality; 0 takes three of four, or else half");
    list.option("share", share, {0, 1}, "of the first modality in the fusion");
    list.option("size", size, {24, 1024}, "larger images shrink to the area of a square of this side");
    list.option("filters", filters, {1, 65536}, "in each branch");
  }

 protected:
  /// Each sample of each modality is standardised, so that units and distances from the camera do not matter.
  Sequential fused(const Dataset& data, const Layer& branch) const {
    const Index channels = data.shape().rank() == 3 ? data.shape().channels() : 0;
    const Index usual = channels == 4 ? 3 : channels / 2;
    const Index own = first > 0 ? first : usual;
    if (own < 1 || own >= channels)
      throw Error(
          "this model needs images whose channels hold two modalities, such as colour and depth, but the samples "
          "are ",
          data.shape());
    const auto weighted = [&](TakeChannels part, double weight) {
      return Sequential{part, Standardize{}, branch, Balance{weight}};
    };
    return {working_size(data.shape(), size),
            Parallel{weighted({0, own}, share), weighted({own, channels - own}, 1 - share)}};
  }

  Sequential random_fields() const { return {Convolution{RandomFilters{filters, 4}}, SqrtPool{3, 3}, Power{}}; }
};

struct MmElmLrf : TwoModalities {
  static constexpr std::string_view name = "mm-elm-lrf";
  static constexpr std::string_view summary =
      "an ELM-LRF for each of two modalities and a shared layer, after Liu et al. 2018";
  Head head{.kind = HeadKind::elm};

  void fields(Fields& list) {
    TwoModalities::fields(list);
    head.fields(list);
  }

  Layer assemble(const Dataset& data, const Context& context) const {
    return Sequential{fused(data, random_fields()), head.assemble(data, context)};
  }
};

struct JdrkcElm : TwoModalities {
  static constexpr std::string_view name = "jdrkc-elm";
  static constexpr std::string_view summary =
      "random convolutions for two modalities, fused and autoencoded, after Yin and Li 2018";
  Index width = 512;
  Index hidden = 4096;

  void fields(Fields& list) {
    TwoModalities::fields(list);
    list.option("width", width, {1, 65536}, "nodes in the narrow autoencoder");
    list.option("hidden", hidden, {1, 65536}, "nodes in the wide one");
  }

  Layer assemble(const Dataset& data, const Context& context) const {
    return Sequential{fused(data, random_fields()), coding_layer(width, Activation::identity, 1, data, context),
                      coding_layer(hidden, Activation::sigmoid, 1.5, data, context)};
  }
};

struct CspmprElm : TwoModalities {
  static constexpr std::string_view name = "cspmpr-elm";
  static constexpr std::string_view summary =
      "k-means filters, a pyramid and random recursive networks for two modalities, after Yin and Li 2019";
  Index networks = 16;
  Head head{};

  void fields(Fields& list) {
    TwoModalities::fields(list);
    list.option("networks", networks, {1, 256}, "recursive ones, on each level of the pyramid");
    head.fields(list);
  }

  Layer assemble(const Dataset& data, const Context& context) const {
    const Collapse network{
        {Convolution{.filters = RandomFilters{filters, 3}, .stride = 3}, Activate{Activation::tanh}}};
    Parallel forest;
    forest.branches.assign(networks, network);
    const Parallel pyramid{Sequential{Resize{9, 9}, forest}, Sequential{Resize{3, 3}, forest}};
    const Sequential branch{standardized(KMeansFilters{filters, 5}, context), SmoothRmsPool{5, 2, 2}, Power{},
                            Standardize{}, pyramid};
    return Sequential{fused(data, branch), head.assemble(data, context)};
  }
};

struct Dlpcca : TwoModalities {
  static constexpr std::string_view name = "dlpcca";
  static constexpr std::string_view summary = "two modalities, fused by a label-aware and locality-preserving CCA";
  Index pairs = 96;
  Index neighbours = 10;
  Head head{.whitening = 0};

  void fields(Fields& list) {
    TwoModalities::fields(list);
    list.option("pairs", pairs, {1, 4096}, "of canonical directions");
    list.option("neighbours", neighbours, {0, 1000}, "of each sample within its class; 0 for plain CCA");
    head.fields(list);
  }

  Layer assemble(const Dataset& data, const Context& context) const {
    const Project principal{.count = pairs + pairs / 3, .rounded = context.allows_rounding()};
    return Sequential{fused(data, Sequential{random_fields(), principal}),
                      Correlate{principal.count, pairs, neighbours}, head.assemble(data, context)};
  }
};

}  // namespace celm
