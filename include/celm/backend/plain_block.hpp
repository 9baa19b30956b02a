#pragma once

#include <celm/backend/symmetric.hpp>
#include <celm/core/context.hpp>
#include <celm/core/tensor.hpp>

namespace celm::backend {

/// What a `RoundedBlock` is, without the rounding: solvers take either.
template <Scalar T>
class PlainBlock {
 public:
  using Value = T;
  static constexpr Index bytes_per_value = sizeof(T);
  static constexpr Precision precision = std::same_as<T, float> ? Precision::float32 : Precision::float64;

  PlainBlock(Index count, Index depth) : values_(Tensor<T>::uninitialized({count, depth})) {}

  Index depth() const { return values_.cols(); }
  MatrixView<const T> values() const { return values_; }
  static double noise(Index /*vector*/) { return 0; }

  void set_rows(Index first, ConstView<T> values) { copy(values, values_.view().row_range(first, values.rows)); }
  void get_rows(Index first, MatrixView<T> values) const {
    copy(values_.view().row_range(first, values.rows), values);
  }
  void add_gram_to(SymmetricMatrix<T>& matrix) const { add_gram(matrix, values_); }

 private:
  Tensor<T> values_;
};

}  // namespace celm::backend
