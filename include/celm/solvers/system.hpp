#pragma once

// What the primal and the dual form have in common. Each is a class with
//   system(count)     the equations of its first `count` rows, which may grow from call to call
//   final_system()    those of all rows, without a copy of the matrix
//   head(solution)    the weights and intercept that a solution of the latest system stands for
//   doubt(...)        how far low precision may have moved that solution
//   scale()           the weighted mean square of a centred row, which lambda is measured against

#include <cmath>
#include <limits>

#include <celm/backend/symmetric.hpp>
#include <celm/core/context.hpp>

namespace celm {

/// (matrix + lambda I) X = sides.
template <Scalar T>
struct RidgeSystem {
  backend::SymmetricMatrix<T> matrix;
  Tensor<T> sides;

  /// Replaces the matrix by the Cholesky factor. False if that breaks down.
  bool factorise(double lambda, const Context& context, std::string_view stage) {
    matrix.add_to_diagonal(lambda);
    return backend::factorise(matrix, [&](Index done, Index total) { context.report(stage, done, total); });
  }

  /// Needs the factor.
  Tensor<T> solve(Tensor<T> right) const {
    backend::solve_factorised(matrix, right.view());
    return right;
  }
};

/// Noise in the matrix, as a multiple of what the fit can bear. A fit is kept if the parts sum to at most 1.
struct Doubt {
  double rounding = 0;    ///< from 8-bit values
  double arithmetic = 0;  ///< from summing and factorising in floating point
};

/// Errors of relative size epsilon in each entry act like this share of the diagonal added to it, or taken from it.
template <Scalar T>
double arithmetic_noise(Index order) {
  return std::numeric_limits<T>::epsilon() / 2 * std::sqrt(static_cast<double>(order));
}

}  // namespace celm
