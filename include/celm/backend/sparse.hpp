#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include <celm/core/tensor.hpp>

namespace celm::backend {

/// Some rows of a sparse matrix, stored by columns. A product then walks once through the long dense factor, and
/// jumps about only in the short one, which stays in cache.
template <Scalar T>
struct SparseBlock {
  static constexpr Index max_rows = 512;

  /// The dense factors of its products must have a multiple of this many columns.
  static constexpr Index column_multiple = 64 / sizeof(T);

  struct Column {
    std::uint32_t index;
    std::uint32_t entries;
  };

  Index rows = 0;
  std::vector<Column> columns;   ///< those that are not empty
  Tensor<std::uint16_t> places;  ///< each entry's row, column after column
  Tensor<T> values;

  /// read(first) gives the next few of `count` rows, from that one on.
  SparseBlock(Index count, Index width, const std::function<Tensor<T>(Index first)>& read);

  Index bytes() const { return values.size() * Index{sizeof(T) + 2} + std::ssize(columns) * Index{sizeof(Column)}; }
};

/// Y += AX, on the calling thread.
template <Scalar T>
void add_product(const SparseBlock<T>& a, ConstView<T> x, MatrixView<T> y);

/// X += A^T Y, on the calling thread.
template <Scalar T>
void add_transposed(const SparseBlock<T>& a, ConstView<T> y, MatrixView<T> x);

}  // namespace celm::backend
