#pragma once

#include <celm/data/windows.hpp>
#include <celm/layers/channels.hpp>

namespace celm {

/// Lays the pixels of a window side by side as channels: the cells of a HOG block, or a pixel's surroundings.
struct Windows {
  static constexpr std::string_view name = "windows";
  Index size = 3;
  Index spacing = 1;
  Index stride = 1;
  Index padding = 0;

  void fields(Fields& list) {
    list.option("size", size, {1, 128}, "pixels along each side");
    list.option("spacing", spacing, {1, 1024}, "step between those pixels");
    list.option("stride", stride, {1, 1024}, "step between outputs");
    list.option("padding", padding, {0, 4096}, "how far the window may hang over the edge, which is a mirror");
  }

  Shape output_shape(const Shape& input) const {
    return backend::Window{Lattice{size, spacing}.side(), stride, padding}.output_shape(
        input, size * size * input.channels(), name);
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    for (Index row = 0; row < in.size * out.shape.height(); ++row) {
      const auto [image, y] = std::div(row, out.shape.height());
      Lattice{size, spacing}.read_along(in.sample(image).data(), in.shape, y * stride - padding, -padding, stride,
                                        pixels_of(out).row_range(row * out.shape.width(), out.shape.width()));
    }
  }
};

extern template Layer::Layer(Windows);

}  // namespace celm
