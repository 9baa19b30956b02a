// LAPACK is column-major, so it sees each of celm's matrices as its transpose.

#include <algorithm>
#include <cmath>
#include <vector>

#include <celm/backend/decompositions.hpp>
#include <celm/core/parallel.hpp>

#include "kernels/blas.hpp"
#include "kernels/openblas.hpp"

// Debian's OpenBLAS has no LAPACKE. The trailing sizes are the lengths of the character arguments.
extern "C" {
using Size = const blasint&;
void dgeqrf_(Size m, Size n, double* a, Size lda, double* tau, double* work, Size lwork, blasint& info);
void dorgqr_(Size m, Size n, Size k, double* a, Size lda, const double* tau, double* work, Size lwork,
             blasint& info);
void dsyevd_(const char* job, const char* uplo, Size n, double* a, Size lda, double* values, double* work,
             Size lwork, blasint* iwork, Size liwork, blasint& info, std::size_t, std::size_t);
void dgesdd_(const char* job, Size m, Size n, double* a, Size lda, double* s, double* u, Size ldu, double* vt,
             Size ldvt, double* work, Size lwork, blasint* iwork, blasint& info, std::size_t);
void dtpqrt_(Size m, Size n, Size l, Size nb, double* a, Size lda, double* b, Size ldb, double* t, Size ldt,
             double* work, blasint& info);
void dgels_(const char* transposed, Size m, Size n, Size nrhs, double* a, Size lda, double* b, Size ldb,
            double* work, Size lwork, blasint& info, std::size_t);
void dgelsy_(Size m, Size n, Size nrhs, double* a, Size lda, double* b, Size ldb, blasint* pivots,
             const double& rcond, blasint& rank, double* work, Size lwork, blasint& info);
void dgelsd_(Size m, Size n, Size nrhs, double* a, Size lda, double* b, Size ldb, double* s, const double& rcond,
             blasint& rank, double* work, Size lwork, blasint* iwork, blasint& info);
}

namespace celm::backend {
namespace {

using blas::leading;
using blas::narrow;

/// OpenBLAS's own threads serve large matrices only: small ones then come out the same on any number of threads.
int threads_for(Index rows, Index cols) { return rows * cols >= 1 << 19 ? thread_count() : 1; }

/// Calls routine(work, work_size, info) twice: to ask for the size of its work space, and to run.
template <class Routine>
void with_workspace(const char* job, const Routine& routine) {
  double size = 0;
  blasint info = 0;
  routine(&size, -1, info);
  auto work = Tensor<double>::uninitialized({static_cast<Index>(size) + 1});
  routine(work.data(), narrow(work.size()), info);
  if (info != 0) throw Error(job, " failed (LAPACK status ", info, "): are all values finite?");
}

Tensor<double> transpose(ConstView<double> matrix) { return Tensor<double>::from_transposed(matrix); }

void negate(std::span<double> values) {
  for (double& value : values) value = -value;
}

}  // namespace

Tensor<double> orthonormalise(Tensor<double> matrix) {
  if (matrix.rows() > matrix.cols()) return transpose(orthonormalise(transpose(matrix)));
  if (matrix.size() == 0) return matrix;
  const BlasThreads threads{threads_for(matrix.rows(), matrix.cols())};
  const blasint count = narrow(matrix.rows());
  const blasint length = narrow(matrix.cols());
  std::vector<double> reflectors(count);
  with_workspace("QR", [&](double* work, blasint size, blasint& info) {
    dgeqrf_(length, count, matrix.data(), length, reflectors.data(), work, size, info);
  });
  std::vector<double> diagonal(count);
  for (Index i = 0; i < count; ++i) diagonal[i] = matrix(i, i);
  with_workspace("QR", [&](double* work, blasint size, blasint& info) {
    dorgqr_(length, count, count, matrix.data(), length, reflectors.data(), work, size, info);
  });
  for (Index i = 0; i < count; ++i) {
    if (diagonal[i] < 0) negate(matrix.view().row(i));
  }
  return matrix;
}

Eigensystem eigensystem(Tensor<double> symmetric) {
  const blasint order = narrow(symmetric.rows());
  const BlasThreads threads{threads_for(order, order)};
  Eigensystem result{Tensor<double>{Shape{order}}, std::move(symmetric)};
  const auto vectors = result.vectors.view();
  std::vector<blasint> integers(3 + 5 * order);
  with_workspace("the eigendecomposition", [&](double* work, blasint size, blasint& info) {
    dsyevd_("V", "U", order, vectors.data, leading(vectors), result.values.data(), work, size, integers.data(),
            narrow(std::ssize(integers)), info, 1, 1);
  });
  std::ranges::reverse(result.values.values());
  for (Index i = 0; i < order / 2; ++i) std::ranges::swap_ranges(vectors.row(i), vectors.row(order - 1 - i));

  // Not the largest entry: symmetric data has pairs of those, with opposite signs.
  const auto is_large = [bound = 0.5 / std::sqrt(order)](double value) { return std::abs(value) > bound; };
  for (Index i = 0; i < order; ++i) {
    const auto vector = vectors.row(i);
    const auto large = std::ranges::find_if(vector, is_large);
    if (large != vector.end() && *large < 0) negate(vector);
  }
  return result;
}

Tensor<double> nearest_orthogonal(Tensor<double> square) {
  const blasint order = narrow(square.rows());
  Tensor<double> left(order, order);
  Tensor<double> right(order, order);
  {
    const BlasThreads threads{threads_for(order, order)};
    std::vector<double> singular_values(order);
    std::vector<blasint> integers(8 * singular_values.size());
    with_workspace("the SVD", [&](double* work, blasint size, blasint& info) {
      dgesdd_("A", order, order, square.data(), order, singular_values.data(), right.data(), order, left.data(),
              order, work, size, integers.data(), info, 1);
    });
  }
  return product<double>(left, right);
}

void extend_triangle(MatrixView<double> lower, MatrixView<double> samples) {
  const BlasThreads threads{threads_for(samples.rows, samples.cols)};
  const blasint block = narrow(std::min<Index>(lower.rows < 1500 ? 64 : 128, lower.rows));
  Tensor<double> reflectors(lower.rows, block);
  Tensor<double> work(lower.rows, block);
  blasint info = 0;  // reports only bad sizes
  dtpqrt_(narrow(samples.cols), narrow(lower.rows), 0, block, lower.data, leading(lower), samples.data,
          leading(samples), reflectors.data(), block, work.data(), info);
}

LeastSquares solve_minimum_norm(MatrixView<double> a_transposed, ConstView<double> b, Rank method,
                                double tolerance) {
  const blasint equations = narrow(a_transposed.cols);
  const blasint unknowns = narrow(a_transposed.rows);
  Tensor<double> sides(b.cols, std::max(equations, unknowns));
  copy_transposed(b, sides.view());

  const BlasThreads threads{threads_for(equations, unknowns)};
  std::vector<double> singular_values(std::min(equations, unknowns));
  // The pivots, or for each singular value 11 and 3 for each level of recursion.
  std::vector<blasint> integers(unknowns + singular_values.size() * (11 + 3 * 32));
  blasint rank = std::min(equations, unknowns);
  double* const a = a_transposed.data;
  const blasint lda = leading(a_transposed);
  const blasint ldb = leading(sides.view());
  const blasint count = narrow(b.cols);
  with_workspace("least squares", [&](double* work, blasint size, blasint& info) {
    if (method == Rank::is_full) {
      dgels_("N", equations, unknowns, count, a, lda, sides.data(), ldb, work, size, info, 1);
    } else if (method == Rank::by_pivoted_qr) {
      dgelsy_(equations, unknowns, count, a, lda, sides.data(), ldb, integers.data(), tolerance, rank, work, size,
              info);
    } else {
      dgelsd_(equations, unknowns, count, a, lda, sides.data(), ldb, singular_values.data(), tolerance, rank, work,
              size, integers.data(), info);
    }
  });
  return {transpose(sides.view().col_range(0, unknowns)), rank};
}

Tensor<double> back_substitute(ConstView<double> lower, Tensor<double> b) {
  const BlasThreads threads{threads_for(lower.rows, lower.cols)};
  blas::trsm<double>(CblasLeft, transposed(lower), b.view());
  return b;
}

}  // namespace celm::backend
