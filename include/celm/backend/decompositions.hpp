#pragma once

// Dense LAPACK routines, in double. Signs are fixed, so that every machine gives the same vectors.

#include <celm/core/tensor.hpp>

namespace celm::backend {

/// Makes the rows orthonormal, or the columns if they are fewer: Q of a QR decomposition with diag(R) >= 0.
Tensor<double> orthonormalise(Tensor<double> matrix);

struct Eigensystem {
  Tensor<double> values;   ///< largest first
  Tensor<double> vectors;  ///< one in each row, with its first large entry positive
};

/// Decomposes a symmetric matrix, of which only the lower triangle is read.
Eigensystem eigensystem(Tensor<double> symmetric);

/// The orthogonal matrix nearest to a square one: UV^T, where the matrix is U S V^T.
Tensor<double> nearest_orthogonal(Tensor<double> square);

/// Streamed QR: replaces the square lower triangle L by the one whose LL^T is greater by BB^T.
/// B, with one new sample in each column, is overwritten.
void extend_triangle(MatrixView<double> lower, MatrixView<double> samples);

struct LeastSquares {
  Tensor<double> solution;
  Index rank = 0;
};

/// How to find a rank, if at all.
enum class Rank { is_full, by_pivoted_qr, by_svd };

/// X = A^+ B, given A^T, which is overwritten. Directions below `tolerance` times the largest count as zero.
LeastSquares solve_minimum_norm(MatrixView<double> a_transposed, ConstView<double> b, Rank method,
                                double tolerance);

/// X = L^-T B.
Tensor<double> back_substitute(ConstView<double> lower, Tensor<double> b);

}  // namespace celm::backend
