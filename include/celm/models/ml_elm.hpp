#pragma once

#include <celm/layers/autoencoder.hpp>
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

}  // namespace celm
