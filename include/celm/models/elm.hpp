// The models without convolution, which take a table's rows as well as images.

#pragma once

#include <celm/layers/kernel.hpp>
#include <celm/layers/parallel.hpp>
#include <celm/layers/random_dense.hpp>
#include <celm/layers/scale_columns.hpp>
#include <celm/layers/sequential.hpp>
#include <celm/models/architecture.hpp>

namespace celm {

/// Pixels share one unit, and a table's columns may each have their own.
inline Layer on_like_scales(const Dataset& data, const Layer& layer) {
  return data.shape().rank() == 1 ? Sequential{ScaleColumns{}, layer} : layer;
}

struct Elm {
  static constexpr std::string_view name = "elm";
  static constexpr std::string_view summary = "one random hidden layer (Huang et al. 2006)";

  Index hidden = 4096;
  Activation activation = Activation::sigmoid;
  Nodes nodes = Nodes::additive;
  Index degree = 3;
  bool direct = false;

  void fields(Fields& list) {
    list_node_options(list, hidden, activation, nodes, degree);
    list.option("direct", direct, "give the solver the inputs too, as in RVFL (Pao et al. 1994)");
  }

  Layer assemble(const Dataset& data, const Context& context) const {
    const RandomDense layer{.hidden = hidden,
                            .activation = activation,
                            .rounded = context.allows_rounding() && data.shape().rank() > 1,
                            .nodes = nodes,
                            .degree = degree};
    return on_like_scales(data, direct ? Layer{Parallel{layer, Sequential{}}} : Layer{layer});
  }
};

struct KernelElm {
  static constexpr std::string_view name = "kernel-elm";
  static constexpr std::string_view summary =
      "a sum of kernels, exact or by Nystrom's features (Huang et al. 2012)";

  KernelSum kernels{};
  Index landmarks = 0;

  void fields(Fields& list) {
    kernels.fields(list);
    list.option("landmarks", landmarks, {0, 1e6},
                "most landmarks; 0 takes all of up to 12,288 samples, or else 4096");
  }

  Layer assemble(const Dataset& data, const Context& /*context*/) const {
    const Index usual = data.size() <= 12'288 ? data.size() : 4096;
    return on_like_scales(data, Kernel{std::min(landmarks > 0 ? landmarks : usual, data.size()), kernels});
  }
};

}  // namespace celm
