#pragma once

#include <span>
#include <variant>
#include <vector>

#include <celm/layers/layer.hpp>

namespace celm::detail {

/// One pass over a batch: a single layer, or several as one fused operation.
struct Step {
  const Layer* layer = nullptr;  ///< null if fused
  backend::Fused fused{};
  Shape output{};

  template <Scalar T>
  void run(Batch<const T> in, Batch<T> out) const {
    if (layer != nullptr) {
      layer->apply(in, out);
    } else {
      backend::run(fused, in, out);
    }
  }
};

/// Joins each run of convolution, activation, rectification and pooling, in that order and any of them missing,
/// into one step.
inline std::vector<Step> plan_steps(std::span<const Layer> layers, Shape shape) {
  struct Join {
    backend::Fused& fused;
    void operator()(const backend::Convolve& convolve) const { fused.convolve = convolve; }
    void operator()(Activation activation) const { fused.activation = activation; }
    void operator()(backend::Rectify rectify) const { fused.rectify = rectify; }
    void operator()(const backend::Pool& pool) const { fused.pool = pool; }
  };
  std::vector<Step> steps;
  std::optional<backend::Operation> previous;
  for (const Layer& layer : layers) {
    const std::optional<backend::Operation> operation = layer.operation();
    if (operation && previous && operation->index() > previous->index()) {
      steps.back().layer = nullptr;
    } else {
      steps.push_back({&layer});
    }
    if (operation) std::visit(Join{steps.back().fused}, *operation);
    steps.back().output = shape = layer.output_shape(shape);
    previous = operation;
  }
  return steps;
}

}  // namespace celm::detail
