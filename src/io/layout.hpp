#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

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

template <class T>
void swap_bytes(T& value) {
  std::ranges::reverse(std::as_writable_bytes(std::span{&value, 1}));
}

/// The first axis counts the samples.
template <class T>
void require_finite(const Tensor<T>& values) {
  if constexpr (Scalar<T>) {
    const auto fault = std::ranges::find_if_not(values.values(), [](T value) { return std::isfinite(value); });
    if (const Index at = fault - values.values().begin(); at < values.size()) {
      throw Error("sample ", at / values.cols(), " holds a NaN or an infinite value");
    }
  }
}

}  // namespace celm::io
