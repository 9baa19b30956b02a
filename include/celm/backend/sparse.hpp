#pragma once

#include <cstdint>
#include <vector>

#include <celm/core/tensor.hpp>

namespace celm::backend {

/// Compressed rows: row i holds the entries from starts[i] to starts[i + 1].
template <Scalar T>
struct SparseRows {
  /// The dense factors of its products must have a multiple of this many columns.
  static constexpr Index column_multiple = 64 / sizeof(T);

  std::vector<Index> starts{0};
  Tensor<std::uint32_t> columns;
  Tensor<T> values;

  explicit SparseRows(ConstView<T> dense);

  Index rows() const { return std::ssize(starts) - 1; }
  Index bytes() const { return values.size() * Index{sizeof(T) + sizeof(std::uint32_t)}; }
};

/// Y = AX, on the calling thread.
template <Scalar T>
void multiply(const SparseRows<T>& a, ConstView<T> x, MatrixView<T> y);

/// X += A^T Y, on the calling thread.
template <Scalar T>
void add_transposed(const SparseRows<T>& a, ConstView<T> y, MatrixView<T> x);

}  // namespace celm::backend
