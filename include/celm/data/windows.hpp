#pragma once

#include <memory>

#include <celm/data/source.hpp>

namespace celm {

/// The place that `place` shows in a line of `length` values with a mirror at each end.
inline Index mirrored(Index place, Index length) {
  if (place >= 0 && place < length) return place;
  const Index folded = (place < 0 ? -1 - place : place) % (2 * length);
  return folded < length ? folded : 2 * length - 1 - folded;
}

/// A square of `size` x `size` pixels that lie `spacing` apart.
struct Lattice {
  Index size = 1;
  Index spacing = 1;

  Index side() const { return (size - 1) * spacing + 1; }

  /// Copies those pixels from a corner on. The image's edges are mirrors.
  template <class From, class To>
  void read(const From* image, const Shape& shape, Index top, Index left, To* out) const {
    const Index channels = shape.channels();
    const bool has_whole_rows = spacing == 1 && left >= 0 && left + size <= shape.width();
    for (Index i = 0; i < size; ++i) {
      const From* const row = image + mirrored(top + i * spacing, shape.height()) * shape.width() * channels;
      const Index run = has_whole_rows ? size : 1;
      for (Index j = 0; j < size; j += run) {
        copy(
            MatrixView<const From>{row + mirrored(left + j * spacing, shape.width()) * channels, 1, run * channels},
            MatrixView<To>{out, 1, run * channels});
        out += run * channels;
      }
    }
  }

  /// The same for corners that lie `stride` apart along a row, each into a row of `out`.
  template <class T>
  void read_along(const T* image, const Shape& shape, Index top, Index left, Index stride,
                  MatrixView<T> out) const {
    const Index channels = shape.channels();
    const Index run = spacing == 1 ? size : 1;  // pixels that lie together
    for (Index x = 0; x < out.rows;) {
      const Index corner = left + x * stride;
      if (corner < 0 || corner + side() > shape.width() || run * channels > 16) {
        read(image, shape, top, corner, &out(x++, 0));
        continue;
      }
      // One short run of all the squares that need no mirror at their sides, and then the next.
      const MatrixView<T> inner = out.row_range(x, (shape.width() - side() - corner) / stride + 1);
      for (Index i = 0; i < size; ++i) {
        const T* const row =
            image + (mirrored(top + i * spacing, shape.height()) * shape.width() + corner) * channels;
        for (Index j = 0; j < size; j += run)
          copy(MatrixView<const T>{row + j * spacing * channels, inner.rows, run * channels, stride * channels},
               inner.col_range((i * size + j) * channels, run * channels));
      }
      x += inner.rows;
    }
  }
};

/// For each pixel, row after row, the window of that odd size around it, cut out when it is read. A size of 1 gives
/// the pixels' channels as plain rows.
inline Source windows_of(Tensor<float> image, Index size) {
  const Shape shape = image.shape();
  require_image(shape, "a window");
  if (size < 1 || size % 2 == 0) throw UsageError("a window's size is ", size, ", and must be odd");
  return {shape.height() * shape.width(), size == 1 ? Shape{shape.channels()} : Shape{size, size, shape.channels()},
          [size, pixels = std::move(image)](Indices indices, auto out) {
            for (Index i = 0; i < out.size; ++i) {
              const auto [y, x] = std::div(indices[i], pixels.shape().width());
              Lattice{size}.read(pixels.data(), pixels.shape(), y - size / 2, x - size / 2, out.sample(i).data());
            }
          }};
}

}  // namespace celm
