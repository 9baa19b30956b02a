#pragma once

#include <celm/layers/random_dense.hpp>
#include <celm/models/architecture.hpp>

namespace celm {

struct Elm {
  static constexpr std::string_view name = "elm";
  static constexpr std::string_view summary = "one random hidden layer (Huang et al. 2006)";

  Index hidden = 4096;
  Activation activation = Activation::sigmoid;

  void fields(Fields& list) {
    list.option("hidden", hidden, {1, 1e6}, "number of nodes");
    list.option("activation", activation, "of each node");
  }

  Layer assemble(const Dataset& /*data*/, const Context& context) const {
    return RandomDense{.hidden = hidden, .activation = activation, .rounded = context.allows_rounding()};
  }
};

}  // namespace celm
