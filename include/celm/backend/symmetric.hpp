#pragma once

#include <algorithm>
#include <functional>

#include <celm/backend/products.hpp>
#include <celm/core/tensor.hpp>

namespace celm::backend {

/// The side of a tile of a `SymmetricMatrix`.
inline constexpr Index tile_size = 384;

/// The lower triangle of a symmetric matrix, in square row-major tiles that lie row after row. That takes half the
/// memory of a square, gives threads separate pieces, and keeps every BLAS call small.
///
/// Below the triangle may lie a border of further rows. A Gram matrix of [H, T] keeps T^T H there, without T^T T.
template <Scalar T>
class SymmetricMatrix {
 public:
  SymmetricMatrix() = default;

  /// Filled with zeros.
  explicit SymmetricMatrix(Index order, Index border = 0)
      : order_(order), border_(border), full_rows_(divide_up(order, tile_size)) {
    tiles_ = Tensor<T>(first_tile(tile_rows()), tile_size * tile_size);
  }

  static double bytes(Index order, Index border = 0) {
    const auto side = static_cast<double>(round_up(order, tile_size));
    return side * ((side + tile_size) / 2 + static_cast<double>(round_up(border, tile_size))) * sizeof(T);
  }

  Index order() const { return order_; }

  /// The order plus the border.
  Index rows() const { return order_ + border_; }

  Index tile_rows() const { return divide_up(rows(), tile_size); }
  Index tiles_in_row(Index i) const { return std::min(i + 1, divide_up(order_, tile_size)); }

  /// Tile (i, j), j <= i, cut to the matrix. Its storage is always a whole tile.
  MatrixView<T> tile(Index i, Index j) { return tile_of(tiles_.data(), i, j); }
  MatrixView<const T> tile(Index i, Index j) const { return tile_of(tiles_.data(), i, j); }

  /// All tiles, whole.
  std::span<T> values() { return tiles_.values(); }

  /// Needs col <= row.
  T& operator()(Index row, Index col) { return tiles_[offset(row, col)]; }
  T operator()(Index row, Index col) const { return tiles_[offset(row, col)]; }

  /// On either side of the diagonal.
  T at(Index i, Index j) const { return (*this)(std::max(i, j), std::min(i, j)); }

  /// Sets a row of the triangle from the leading values.
  template <class Values>
  void set_row(Index row, const Values& values) {
    for (Index col = 0; col <= row; ++col) (*this)(row, col) = static_cast<T>(values[col]);
  }

  double mean_diagonal() const {
    double total = 0;
    for (Index i = 0; i < order_; ++i) total += (*this)(i, i);
    return total / static_cast<double>(order_);
  }

  void add_to_diagonal(double value) {
    for (Index i = 0; i < order_; ++i) (*this)(i, i) += static_cast<T>(value);
  }

  void scale(T factor) {
    for (T& value : tiles_.values()) value *= factor;
  }

  /// Keeps the leading `order` rows and columns.
  void shrink(Index order) {
    order_ = order;
    border_ = 0;
  }

  /// A copy of the leading `order` rows and columns.
  SymmetricMatrix leading(Index order) const {
    SymmetricMatrix result{order};
    copy(tiles_.view().row_range(0, result.tiles_.rows()), result.tiles_.view());
    return result;
  }

  /// A square matrix with the lower triangle filled.
  Tensor<double> dense() const {
    Tensor<double> result(order_, order_);
    for (Index row = 0; row < order_; ++row) {
      for (Index col = 0; col <= row; ++col) result.view()(row, col) = (*this)(row, col);
    }
    return result;
  }

  /// The lower triangle, row after row.
  Tensor<T> packed() const {
    auto result = Tensor<T>::uninitialized({order_ * (order_ + 1) / 2});
    T* next = result.data();
    for (Index row = 0; row < order_; ++row) {
      for (Index col = 0; col <= row; ++col) *next++ = (*this)(row, col);
    }
    return result;
  }

 private:
  Index first_tile(Index i) const {
    const Index in_triangle = std::min(i, full_rows_);
    return in_triangle * (in_triangle + 1) / 2 + (i - in_triangle) * full_rows_;
  }

  Index offset(Index row, Index col) const {
    const Index tile = first_tile(row / tile_size) + col / tile_size;
    return (tile * tile_size + row % tile_size) * tile_size + col % tile_size;
  }

  template <class Value>
  MatrixView<Value> tile_of(Value* data, Index i, Index j) const {
    return {data + offset(i * tile_size, j * tile_size), std::min(tile_size, rows() - i * tile_size),
            std::min(tile_size, order_ - j * tile_size), tile_size};
  }

  Index order_ = 0;
  Index border_ = 0;
  Index full_rows_ = 0;  // tile rows of the triangle as allocated
  Tensor<T> tiles_;
};

/// Adds AB^T, which must be symmetric, or subtracts it. A and B have a row for each row of the matrix.
template <Scalar T>
void update(SymmetricMatrix<T>& matrix, FactorOf<T> a, FactorOf<T> b, Store store);

/// Adds AA^T.
template <Scalar T>
void add_gram(SymmetricMatrix<T>& matrix, FactorOf<T> a) {
  update<T>(matrix, a, a, Store::add);
}

/// The lower triangle of A^T A.
template <Scalar T>
Tensor<double> gram_of_columns(const Tensor<T>& a) {
  SymmetricMatrix<T> gram{a.cols()};
  add_gram<T>(gram, transposed(a));
  return gram.dense();
}

/// Overwrites the matrix with its Cholesky factor. False if it is not positive definite in this precision.
template <Scalar T>
bool factorise(SymmetricMatrix<T>& matrix, const std::function<void(Index done, Index total)>& progress = {});

/// B = L^-1 B.
template <Scalar T>
void solve_lower(const SymmetricMatrix<T>& factor, MatrixView<T> b);

/// B = L^-T B.
template <Scalar T>
void solve_upper(const SymmetricMatrix<T>& factor, MatrixView<T> b);

/// Overwrites B with the solution of LL^T X = B.
template <Scalar T>
void solve_factorised(const SymmetricMatrix<T>& factor, MatrixView<T> b) {
  solve_lower(factor, b);
  solve_upper(factor, b);
}

/// AB.
Tensor<double> symmetric_product(const SymmetricMatrix<double>& a, ConstView<double> b);

}  // namespace celm::backend
