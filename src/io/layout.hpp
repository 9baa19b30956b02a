#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <celm/core/eigen.hpp>
#include <celm/core/parallel.hpp>
#include <celm/core/tensor.hpp>

namespace celm::io {

/// Transposes each sample in place, as a matrix of `rows` rows. With a row for each channel, that interleaves
/// planes.
template <class T>
void transpose_each(Batch<T> samples, Index rows) {
  const Index cols = samples.shape.size() / rows;
  if (rows == 1 || cols == 1) return;
  parallel_ranges(samples.size, 256, [&](Index first, Index count) {
    std::vector<T> original(rows * cols);
    for (Index i = first; i < first + count; ++i) {
      std::ranges::copy(samples.sample(i), original.begin());
      copy_transposed(MatrixView<const T>{original.data(), rows, cols},
                      MatrixView<T>{samples.sample(i).data(), cols, rows});
    }
  });
}

/// From an array whose first axis varies fastest.
template <class T>
Tensor<T> to_row_major(const Tensor<T>& stored) {
  const Shape& shape = stored.shape();
  auto result = Tensor<T>::uninitialized(shape);
  for (Index place = 0; place < stored.cols(); ++place) {
    Index column = 0;
    for (Index axis = 1, rest = place; axis < shape.rank(); rest /= shape[axis++])
      column = column * shape[axis] + rest % shape[axis];
    copy(MatrixView<const T>{stored.data() + place * shape[0], shape[0], 1}, result.view().col_range(column, 1));
  }
  return result;
}

template <class T>
void swap_bytes(T& value) {
  std::ranges::reverse(std::as_writable_bytes(std::span{&value, 1}));
}

/// The least and the greatest of the values and zero. Throws, and names the sample, if one is not finite.
template <Scalar T>
std::pair<T, T> finite_range(const Tensor<T>& values) {
  constexpr Index step = 4096;  // stays in cache for the three passes
  Tensor<T> parts(3, divide_up(values.size(), step) + 1);
  parallel_ranges(values.size(), 64 * step, [&](Index start, Index length) {
    for (Index first = start; first < start + length; first += step) {
      const auto some = map(values.values().subspan(first, std::min(step, start + length - first)));
      map(parts).col(first / step) << some.minCoeff(), some.maxCoeff(), (0 * some).sum();
    }
  });
  if (map(parts).row(2).sum() != 0) {
    const auto fault = std::ranges::find_if_not(values.values(), [](T value) { return std::isfinite(value); });
    throw Error("sample ", (fault - values.values().begin()) / values.cols(), " holds a NaN or an infinite value");
  }
  return {map(parts).row(0).minCoeff(), map(parts).row(1).maxCoeff()};
}

template <class T>
void require_finite(const Tensor<T>& values) {
  if constexpr (Scalar<T>) finite_range(values);
}

}  // namespace celm::io
