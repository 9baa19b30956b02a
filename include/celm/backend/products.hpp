#pragma once

#include <celm/core/tensor.hpp>

namespace celm::backend {

/// A factor of a product: a matrix, or its transpose.
template <Scalar T>
struct Factor {
  MatrixView<const T> matrix;
  bool is_transposed = false;

  Factor(MatrixView<const T> view) : matrix(view) {}
  Factor(MatrixView<T> view) : matrix(view) {}
  Factor(const Tensor<T>& tensor) : matrix(tensor.view()) {}

  Index rows() const { return is_transposed ? matrix.cols : matrix.rows; }
  Index cols() const { return is_transposed ? matrix.rows : matrix.cols; }
  T operator()(Index i, Index j) const { return is_transposed ? matrix(j, i) : matrix(i, j); }

  Factor transposed() const {
    Factor result = *this;
    result.is_transposed = !is_transposed;
    return result;
  }
  Factor row_range(Index first, Index count) const {
    Factor result = *this;
    result.matrix = is_transposed ? matrix.col_range(first, count) : matrix.row_range(first, count);
    return result;
  }
  Factor col_range(Index first, Index count) const { return transposed().row_range(first, count).transposed(); }
};

/// A factor as an argument, which takes no part in deduction.
template <Scalar T>
using FactorOf = std::type_identity_t<Factor<T>>;

template <class T>
Factor<std::remove_const_t<T>> transposed(MatrixView<T> matrix) {
  return Factor<std::remove_const_t<T>>{matrix}.transposed();
}
template <Scalar T>
Factor<T> transposed(const Tensor<T>& matrix) {
  return transposed(matrix.view());
}

/// What becomes of a product: C = AB, C += AB or C -= AB.
enum class Store { assign, add, subtract };

/// A matrix product on celm's threads.
template <Scalar T>
void multiply(FactorOf<T> a, FactorOf<T> b, MatrixView<T> c, Store store = Store::assign);

template <Scalar T>
Tensor<T> product(FactorOf<T> a, FactorOf<T> b) {
  auto c = Tensor<T>::uninitialized({a.rows(), b.cols()});
  multiply<T>(a, b, c.view());
  return c;
}

}  // namespace celm::backend
