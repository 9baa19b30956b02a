#include <utility>
#include <vector>

#include <celm/backend/symmetric.hpp>
#include <celm/core/parallel.hpp>

#include "kernels/blas.hpp"
#include "kernels/openblas.hpp"

namespace celm::backend {
namespace {

template <class T>
MatrixView<T> tile_row(MatrixView<T> matrix, Index i) {
  return matrix.row_range(i * tile_size, tile_size);
}

/// Runs task(i, j) on celm's threads for every tile from tile row and column `first` on.
template <Scalar T, class Task>
void for_each_tile(const SymmetricMatrix<T>& matrix, Index first, const Task& task) {
  std::vector<std::pair<Index, Index>> tiles;
  for (Index i = first; i < matrix.tile_rows(); ++i) {
    for (Index j = first; j < matrix.tiles_in_row(i); ++j) tiles.emplace_back(i, j);
  }
  parallel_for(std::ssize(tiles), [&](Index t) { task(tiles[t].first, tiles[t].second); });
}

/// Adds or subtracts AB^T, with half the work where that is a square AA^T.
template <Scalar T>
void update_tile(MatrixView<T> tile, FactorOf<T> a, FactorOf<T> b, Store store) {
  if (a.matrix.data == b.matrix.data && tile.rows == tile.cols) {
    blas::syrk<T>(a, tile, store);
  } else {
    blas::gemm<T>(a, b.transposed(), tile, store);
  }
}

/// B = B L^-T. Halving it leaves most of the work to gemm, which OpenBLAS runs twice as fast as trsm.
template <Scalar T>
void divide_by_transpose(ConstView<T> lower, MatrixView<T> b) {
  if (lower.rows <= 48) return blas::trsm<T>(CblasRight, transposed(lower), b);
  const Index half = lower.rows / 2;
  const auto bottom = lower.row_range(half, lower.rows);
  const auto left = b.col_range(0, half);
  const auto right = b.col_range(half, b.cols);
  divide_by_transpose<T>(lower.row_range(0, half).col_range(0, half), left);
  blas::gemm<T>(left, transposed(bottom.col_range(0, half)), right, Store::subtract);
  divide_by_transpose<T>(bottom.col_range(half, lower.cols), right);
}

/// B = L^-1 B for one triangular tile.
template <Scalar T>
void divide_on_left(FactorOf<T> triangle, MatrixView<T> b) {
  parallel_ranges(b.cols, 64,
                  [&](Index first, Index count) { blas::trsm<T>(CblasLeft, triangle, b.col_range(first, count)); });
}

}  // namespace

template <Scalar T>
void update(SymmetricMatrix<T>& matrix, FactorOf<T> a, FactorOf<T> b, Store store) {
  const BlasThreads serial{1};
  for_each_tile(matrix, 0, [&](Index i, Index j) {
    const MatrixView<T> tile = matrix.tile(i, j);
    update_tile<T>(tile, a.row_range(i * tile_size, tile.rows), b.row_range(j * tile_size, tile.cols), store);
  });
}

template <Scalar T>
bool factorise(SymmetricMatrix<T>& matrix, const std::function<void(Index, Index)>& progress) {
  const BlasThreads serial{1};
  const Index tiles = matrix.tile_rows();
  const auto cube = [](Index n) { return n * n * n; };
  for (Index k = 0; k < tiles; ++k) {
    if (progress) progress(cube(tiles) - cube(tiles - k), cube(tiles));
    if (!blas::potrf(matrix.tile(k, k))) return false;
    parallel_for(tiles - k - 1,
                 [&](Index i) { divide_by_transpose<T>(matrix.tile(k, k), matrix.tile(k + 1 + i, k)); });
    for_each_tile(matrix, k + 1, [&](Index i, Index j) {
      update_tile<T>(matrix.tile(i, j), matrix.tile(i, k), matrix.tile(j, k), Store::subtract);
    });
  }
  return true;
}

template <Scalar T>
void solve_lower(const SymmetricMatrix<T>& factor, MatrixView<T> b) {
  const BlasThreads serial{1};
  const Index tiles = factor.tile_rows();
  for (Index k = 0; k < tiles; ++k) {
    divide_on_left<T>(factor.tile(k, k), tile_row(b, k));
    parallel_for(tiles - k - 1, [&](Index i) {
      blas::gemm<T>(factor.tile(k + 1 + i, k), tile_row(b, k), tile_row(b, k + 1 + i), Store::subtract);
    });
  }
}

template <Scalar T>
void solve_upper(const SymmetricMatrix<T>& factor, MatrixView<T> b) {
  const BlasThreads serial{1};
  for (Index k = factor.tile_rows() - 1; k >= 0; --k) {
    divide_on_left<T>(transposed(factor.tile(k, k)), tile_row(b, k));
    parallel_for(k, [&](Index j) {
      blas::gemm<T>(transposed(factor.tile(k, j)), tile_row(b, k), tile_row(b, j), Store::subtract);
    });
  }
}

Tensor<double> symmetric_product(const SymmetricMatrix<double>& a, ConstView<double> b) {
  const BlasThreads serial{1};
  auto result = Tensor<double>::uninitialized({a.order(), b.cols});
  parallel_for(a.tile_rows(), [&](Index i) {
    const MatrixView<double> part = tile_row(result.view(), i);
    blas::symm(a.tile(i, i), tile_row(b, i), part);
    for (Index j = 0; j < a.tile_rows(); ++j) {
      if (j != i)
        blas::gemm<double>(j < i ? Factor<double>{a.tile(i, j)} : transposed(a.tile(j, i)), tile_row(b, j), part,
                           Store::add);
    }
  });
  return result;
}

template void update<float>(SymmetricMatrix<float>&, Factor<float>, Factor<float>, Store);
template void update<double>(SymmetricMatrix<double>&, Factor<double>, Factor<double>, Store);
template bool factorise(SymmetricMatrix<float>&, const std::function<void(Index, Index)>&);
template bool factorise(SymmetricMatrix<double>&, const std::function<void(Index, Index)>&);
template void solve_lower(const SymmetricMatrix<float>&, MatrixView<float>);
template void solve_lower(const SymmetricMatrix<double>&, MatrixView<double>);
template void solve_upper(const SymmetricMatrix<float>&, MatrixView<float>);
template void solve_upper(const SymmetricMatrix<double>&, MatrixView<double>);

}  // namespace celm::backend
