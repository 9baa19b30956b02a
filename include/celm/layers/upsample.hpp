#pragma once

#include <celm/data/windows.hpp>
#include <celm/layers/channels.hpp>
#include <celm/solvers/affine.hpp>

namespace celm {

/// A transposed convolution that enlarges maps by `factor`, with one kernel for all channels. Each input pixel
/// becomes a square of factor x factor, which is a linear function of the size x size input pixels around it.
struct Upsample {
  static constexpr std::string_view name = "upsample";
  Index factor = 2;
  Index size = 5;
  Weights weights{};  ///< factor^2 x size^2
  Weights bias{};

  void fields(Fields& list) {
    list.option("factor", factor, {1, 64}, "along each side");
    list.option("size", size, {1, 31}, "side of the window of inputs, which should be odd");
    list.state("weights", weights);
    list.state("bias", bias);
  }

  Shape output_shape(const Shape& input) const {
    require_image(input, name);
    return {factor * input.height(), factor * input.width(), input.channels()};
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    const Index channels = in.shape.channels();
    const Index width = in.shape.width();
    const Affine kernel{weights.expect({factor * factor, size * size}), bias};
    Tensor<T> window(size * size, channels);
    Tensor<T> windows(width * channels, size * size);  // of one row of pixels, for each of their channels
    Tensor<T> squares(width * channels, factor * factor);
    for (Index row = 0; row < in.size * in.shape.height(); ++row) {
      const auto [image, y] = std::div(row, in.shape.height());
      for (Index x = 0; x < width; ++x) {
        Lattice{size}.read(in.sample(image).data(), in.shape, y - size / 2, x - size / 2, window.data());
        copy_transposed(window.view(), windows.view().row_range(x * channels, channels));
      }
      kernel.apply<T>(windows.batch(), squares.batch());
      for (Index part = 0; part < factor * width; ++part) {  // the pixels that one input gives to one output row
        copy_transposed(
            squares.view().row_range(part % width * channels, channels).col_range(part / width * factor, factor),
            pixels_of(out).row_range((row * factor * width + part) * factor, factor));
      }
    }
  }
};

extern template Layer::Layer(Upsample);

}  // namespace celm
