#pragma once

#include <celm/layers/layer.hpp>

namespace celm {

/// Bilinear resampling that averages when it shrinks, so that fine patterns turn grey and do not alias.
struct Resize {
  static constexpr std::string_view name = "resize";

  Index height = 32;
  Index width = 32;

  void fields(Fields& list) {
    list.option("height", height, {1, 8192}, "of the output");
    list.option("width", width, {1, 8192}, "of the output");
  }

  Shape output_shape(const Shape& input) const {
    require_image(input, name);
    return {height, width, input.channels()};
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    backend::resize(in, out);
  }
};

extern template Layer::Layer(Resize);

}  // namespace celm
