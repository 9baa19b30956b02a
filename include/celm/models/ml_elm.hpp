#pragma once

#include <celm/layers/autoencoder.hpp>
#include <celm/layers/random_dense.hpp>
#include <celm/layers/sequential.hpp>
#include <celm/layers/standardize.hpp>
#include <celm/models/architecture.hpp>

namespace celm {

/// The defaults give the published 700-700-15000.
struct MlElm {
  static constexpr std::string_view name = "ml-elm";
  static constexpr std::string_view summary = "stacked ELM autoencoders (Kasun et al. 2013)";

  Index width = 700;
  Index depth = 2;
  Index hidden = 15000;
  Index samples = 3000;

  void fields(Fields& list) {
    list.option("width", width, {1, 1e5}, "nodes in each narrow autoencoder");
    list.option("depth", depth, {1, 16}, "number of narrow autoencoders");
    list.option("hidden", hidden, {1, 1e6}, "nodes in the last autoencoder");
    list.option("samples", samples, {1, 1e9}, "most random samples that each autoencoder learns from");
  }

  Layer assemble(const Dataset& data, const Context& /*context*/) const {
    const auto rows = static_cast<double>(std::min(samples, data.size()));
    const auto coder = [&](Index nodes, double gain, double code_gain, double lambda_per_row) {
      return Autoencoder{.hidden = nodes,
                         .gain = gain,
                         .code_gain = code_gain,
                         .lambda = lambda_per_row * rows,
                         .samples = samples,
                         .reconstructs = false};
    };
    Sequential net{Standardize{}, coder(width, 16, 1.13, 0.7)};
    for (Index layer = 1; layer < depth; ++layer) net.layers.emplace_back(coder(width, 1, 1, 0));
    net.layers.emplace_back(coder(hidden, 1.82, 9.26, 0.03));
    return net;
  }
};

/// The defaults give the published 700-700-12000.
struct HElm {
  static constexpr std::string_view name = "h-elm";
  static constexpr std::string_view summary = "sparse autoencoders and a wide random layer, after Tang et al. 2015";

  Index width = 700;
  Index depth = 2;
  Index hidden = 12000;
  Index steps = 9;
  double penalty = 1e-3;
  double gain = 0.5;

  void fields(Fields& list) {
    list.option("width", width, {1, 1e5}, "nodes in each autoencoder");
    list.option("depth", depth, {1, 16}, "number of autoencoders");
    list.option("hidden", hidden, {1, 1e6}, "nodes in the random layer");
    list.option("steps", steps, {1, 1e6}, "of FISTA, where fewer keep fewer directions");
    list.option("penalty", penalty, {0, 1e12}, "on the sum of the weights' magnitudes");
    list.option("gain", gain, {1e-6, 1e6}, "standard deviation of a random node's input");
  }

  Layer assemble(const Dataset& /*data*/, const Context& context) const {
    Sequential net{Standardize{}};
    const Autoencoder sparse{.hidden = width,
                             .activation = Activation::identity,
                             .lambda = penalty,
                             .samples = 10'000,
                             .reconstructs = false,
                             .sparse_steps = steps,
                             .standardized = true};
    net.layers.insert(net.layers.end(), depth, sparse);
    net.layers.emplace_back(RandomDense{hidden, Activation::tanh, gain, context.allows_rounding()});
    return net;
  }
};

}  // namespace celm
