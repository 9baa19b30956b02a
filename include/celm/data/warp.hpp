#pragma once

#include <array>
#include <cmath>

#include <celm/backend/operations.hpp>

namespace celm {

/// A change of an image's geometry. The output at p, a row and a column measured from the centre, shows the input
/// at linear p + shift + bend(p).
struct Warp {
  std::array<float, 4> linear{1, 0, 0, 1};  ///< row by row
  std::array<float, 2> shift{};
  Tensor<float> bend{};  ///< a coarse grid x 2, which is stretched over the image; may be empty

  /// Swaps left and right.
  Warp mirrored() const {
    Warp result = *this;
    result.linear[1] = -linear[1];
    result.linear[3] = -linear[3];
    return result;
  }

  /// Where each output pixel is read, as `backend::warp` takes it.
  Tensor<float> places(const Shape& image) const {
    Tensor<float> result{Shape{1, image.height(), image.width(), 2}};
    if (bend.size() > 0) backend::resize<float>({bend.data(), 1, bend.shape()}, result.batch());
    const float middle_row = static_cast<float>(image.height() - 1) / 2;
    const float middle_col = static_cast<float>(image.width() - 1) / 2;
    const auto [yy, yx, xy, xx] = linear;  // copies, which the stores cannot alias
    const auto [down, across] = shift;
    const auto width = static_cast<int>(image.width());  // more CPUs convert vectors of 32 bits than of 64
    float* place = result.data();
    for (Index row = 0; row < image.height(); ++row) {
      const float y = static_cast<float>(row) - middle_row;
      for (int col = 0; col < width; ++col) {
        const float x = static_cast<float>(col) - middle_col;
        *place++ += yy * y + yx * x + down + middle_row;
        *place++ += xy * y + xx * x + across + middle_col;
      }
    }
    return result;
  }
};

}  // namespace celm
