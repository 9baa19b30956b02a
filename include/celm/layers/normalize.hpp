#pragma once

#include <celm/core/eigen.hpp>
#include <celm/layers/layer.hpp>

namespace celm {

/// x / sqrt(|x|^2 + floor), where x is one pixel's channels or a whole sample. After a convolution, the first
/// normalises each patch.
struct Normalize {
  static constexpr std::string_view name = "normalize";
  double floor = 0;
  bool per_pixel = false;
  double clip = 1;

  void fields(Fields& list) {
    list.option("floor", floor, {0, 1e12}, "keeps weak inputs weak");
    list.option("per_pixel", per_pixel, "normalise each pixel's channels, and not the whole sample");
    list.option("clip", clip, {0.01, 1},
                "limit on each value, after which the length is restored, as in HOG and SIFT");
  }

  Shape output_shape(const Shape& input) const {
    if (per_pixel) require_image(input, name);
    return input;
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    const Index length = per_pixel ? in.shape.channels() : in.shape.size();
    const Index rows = std::ssize(in.values()) / length;
    backend::normalise<T>({in.data, rows, {length}}, static_cast<T>(floor), static_cast<T>(clip),
                          {out.data, rows, {length}});
  }
};

extern template Layer::Layer(Normalize);

}  // namespace celm
