#pragma once

#include <celm/layers/layer.hpp>

namespace celm {

/// The gradient across and down, and its length, as three channels (see `backend::gradient`). A convolution with
/// `DirectionFilters` and a `Rectify` turn them into orientation maps.
struct Gradient {
  static constexpr std::string_view name = "gradient";

  static Shape output_shape(const Shape& input) {
    require_image(input, name);
    return {input.height(), input.width(), 3};
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    backend::gradient(in, out);
  }
};

extern template Layer::Layer(Gradient);

}  // namespace celm
