#pragma once

#include <algorithm>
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

}  // namespace celm::io
