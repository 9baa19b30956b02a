#pragma once

// BLAS and LAPACK calls on row-major views, for one thread. The caller holds a `BlasThreads{1}`.

#include <cmath>

#include <cblas.h>

#include <celm/backend/products.hpp>

// The last argument is the length of the character argument, which Fortran passes unseen.
extern "C" {
void spotrf_(const char* uplo, const blasint* n, float* a, const blasint* lda, blasint* info, std::size_t);
void dpotrf_(const char* uplo, const blasint* n, double* a, const blasint* lda, blasint* info, std::size_t);
}

namespace celm::backend::blas {

template <Scalar T, class Single, class Double>
constexpr auto pick(Single single, Double twice) {
  if constexpr (std::same_as<T, float>) {
    return single;
  } else {
    return twice;
  }
}

inline blasint narrow(Index value) { return static_cast<blasint>(value); }

template <class T>
blasint leading(MatrixView<T> matrix) {
  return narrow(std::max<Index>(matrix.stride, 1));
}

template <Scalar T>
CBLAS_TRANSPOSE orientation(const Factor<T>& factor) {
  return factor.is_transposed ? CblasTrans : CblasNoTrans;
}

template <Scalar T>
void gemm(FactorOf<T> a, FactorOf<T> b, MatrixView<T> c, Store store) {
  pick<T>(cblas_sgemm, cblas_dgemm)(CblasRowMajor, orientation(a), orientation(b), narrow(c.rows), narrow(c.cols),
                                    narrow(a.cols()), store == Store::subtract ? -1 : 1, a.matrix.data,
                                    leading(a.matrix), b.matrix.data, leading(b.matrix),
                                    store == Store::assign ? 0 : 1, c.data, leading(c));
}

/// Adds AA^T to the lower triangle of C, or subtracts it.
template <Scalar T>
void syrk(FactorOf<T> a, MatrixView<T> c, Store store) {
  pick<T>(cblas_ssyrk, cblas_dsyrk)(CblasRowMajor, CblasLower, orientation(a), narrow(c.rows), narrow(a.cols()),
                                    store == Store::subtract ? -1 : 1, a.matrix.data, leading(a.matrix), 1, c.data,
                                    leading(c));
}

/// C = AB, where A is given by its lower triangle.
inline void symm(ConstView<double> a, ConstView<double> b, MatrixView<double> c) {
  cblas_dsymm(CblasRowMajor, CblasLeft, CblasLower, narrow(c.rows), narrow(c.cols), 1, a.data, leading(a), b.data,
              leading(b), 0, c.data, leading(c));
}

/// B = L^-1 B or B L^-1, by `side`, where L is a lower triangle or its transpose.
template <Scalar T>
void trsm(CBLAS_SIDE side, FactorOf<T> lower, MatrixView<T> b) {
  pick<T>(cblas_strsm, cblas_dtrsm)(CblasRowMajor, side, CblasLower, orientation(lower), CblasNonUnit,
                                    narrow(b.rows), narrow(b.cols), 1, lower.matrix.data, leading(lower.matrix),
                                    b.data, leading(b));
}

/// Cholesky factor of the lower triangle, which is the upper one to column-major LAPACK.
template <Scalar T>
bool potrf(MatrixView<T> a) {
  const blasint order = narrow(a.rows);
  const blasint stride = leading(a);
  blasint info = 0;
  pick<T>(spotrf_, dpotrf_)("U", &order, a.data, &stride, &info, 1);
  for (Index i = 0; i < a.rows; ++i) {
    if (!std::isfinite(a(i, i))) return false;  // OpenBLAS does not report a NaN
  }
  return info == 0;
}

}  // namespace celm::backend::blas
