#include <celm/backend/products.hpp>
#include <celm/core/parallel.hpp>

#include "kernels/blas.hpp"
#include "kernels/openblas.hpp"

namespace celm::backend {

template <Scalar T>
void multiply(FactorOf<T> a, FactorOf<T> b, MatrixView<T> c, Store store) {
  if (a.rows() != c.rows || a.cols() != b.rows() || b.cols() != c.cols) {
    throw Error("cannot multiply ", a.rows(), "x", a.cols(), " by ", b.rows(), "x", b.cols(), " into ", c.rows, "x",
                c.cols);
  }
  constexpr Index piece_rows = 512;
  constexpr Index piece_cols = 1024;
  const Index across = divide_up(c.cols, piece_cols);
  const BlasThreads serial{1};
  parallel_for(divide_up(c.rows, piece_rows) * across, [&](Index piece) {
    const Index row = piece / across * piece_rows;
    const Index col = piece % across * piece_cols;
    blas::gemm<T>(a.row_range(row, piece_rows), b.col_range(col, piece_cols),
                  c.row_range(row, piece_rows).col_range(col, piece_cols), store);
  });
}

template void multiply<float>(Factor<float>, Factor<float>, MatrixView<float>, Store);
template void multiply<double>(Factor<double>, Factor<double>, MatrixView<double>, Store);

}  // namespace celm::backend
