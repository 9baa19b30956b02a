#pragma once

#include <algorithm>
#include <span>
#include <type_traits>

#include <celm/core/shape.hpp>
#include <celm/core/small_constant.hpp>
#include <celm/core/types.hpp>

namespace celm {

/// A borrowed row-major matrix. Rows lie `stride` values apart.
template <class T>
struct MatrixView {
  T* data = nullptr;
  Index rows = 0;
  Index cols = 0;
  Index stride = cols;

  T& operator()(Index row, Index col) const { return data[row * stride + col]; }
  std::span<T> row(Index index) const { return {data + index * stride, static_cast<std::size_t>(cols)}; }

  /// Up to `count` rows, or columns, from `first` on.
  MatrixView row_range(Index first, Index count) const {
    return {data + first * stride, std::min(count, rows - first), cols, stride};
  }
  MatrixView col_range(Index first, Index count) const {
    return {data + first, rows, std::min(count, cols - first), stride};
  }

  operator MatrixView<const T>() const { return {data, rows, cols, stride}; }
};

/// A read-only matrix argument. It takes no part in deduction, so tensors and mutable views convert to it.
template <class T>
using ConstView = std::type_identity_t<MatrixView<const T>>;

/// Borrowed samples of one shape, one after another: what a layer reads and writes.
template <class T>
struct Batch {
  T* data = nullptr;
  Index size = 0;
  Shape shape{};

  std::span<T> sample(Index index) const { return matrix().row(index); }
  std::span<T> values() const { return {data, static_cast<std::size_t>(size * shape.size())}; }

  /// One row for each sample.
  MatrixView<T> matrix() const { return {data, size, shape.size()}; }

  /// Up to `count` samples from `first` on.
  Batch range(Index first, Index count) const {
    return {data + first * shape.size(), std::min(count, size - first), shape};
  }

  operator Batch<const T>() const { return {data, size, shape}; }
};

/// Copies a matrix into one of the same size, converting the values.
template <class From, class To>
void copy(MatrixView<From> from, MatrixView<To> to) {
  if (from.stride == from.cols && to.stride == from.cols) from = {from.data, 1, from.rows * from.cols};
  with_small_constant(from.cols, [from, to](auto cols) {
    for (Index row = 0; row < from.rows; ++row) {
      for (Index col = 0; col < cols; ++col) to(row, col) = static_cast<To>(from(row, col));
    }
  });
}

/// Copies the transpose of a matrix, converting the values.
template <class From, class To>
void copy_transposed(MatrixView<From> from, MatrixView<To> to) {
  constexpr Index band = 32;  // rows whose cache lines are used up together
  for (Index first = 0; first < from.rows; first += band) {
    with_small_constant(std::min(band, from.rows - first), [from, to, first](auto rows) {
      for (Index j = 0; j < from.cols; ++j) {
        for (Index i = first; i < first + rows; ++i) to(j, i) = static_cast<To>(from(i, j));
      }
    });
  }
}

}  // namespace celm
