#pragma once

#include <algorithm>

#include <celm/layers/layer.hpp>

namespace celm {

/// Applies a function to each value.
struct Activate {
  static constexpr std::string_view name = "activate";

  Activation function = Activation::relu;

  void fields(Fields& list) { list.option("function", function, "applied to each value"); }
  static Shape output_shape(const Shape& input) { return input; }
  Activation operation() const { return function; }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    backend::activate(function, in.values(), out.values());
  }
};

extern template Layer::Layer(Activate);

}  // namespace celm
