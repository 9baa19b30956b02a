#pragma once

#include <celm/layers/layer.hpp>

namespace celm {

/// Two channels: where the middle of each pixel lies, down and across, between -1 and 1.
struct Coordinates {
  static constexpr std::string_view name = "coordinates";

  static Shape output_shape(const Shape& input) {
    require_image(input, name);
    return {input.height(), input.width(), 2};
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    const auto place = [](Index pixel, Index side) {
      return static_cast<T>(2 * pixel + 1) / static_cast<T>(side) - 1;
    };
    T* next = out.data;
    for (Index row = 0; row < in.size * in.shape.height(); ++row) {
      for (Index x = 0; x < in.shape.width(); ++x) {
        *next++ = place(row % in.shape.height(), in.shape.height());
        *next++ = place(x, in.shape.width());
      }
    }
  }
};

extern template Layer::Layer(Coordinates);

}  // namespace celm
