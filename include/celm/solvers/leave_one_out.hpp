#pragma once

#include <cmath>
#include <span>
#include <vector>

#include <celm/backend/decompositions.hpp>
#include <celm/backend/plain_block.hpp>
#include <celm/solvers/dual.hpp>
#include <celm/solvers/validation.hpp>

namespace celm {

/// Exact leave-one-out for any lambda, from one eigendecomposition of the dual matrix M in double.
///
/// With R = (M + lambda I)^-1 - u u^T / (scale + lambda), row i's weighted residual under the fit to all other rows
/// is (RT)_i / R_ii. The second term removes the eigenvalue that `DualForm` gave to the intercept's direction u.
class LeaveOneOut {
 public:
  LeaveOneOut(const Problem& problem, Indices rows, const Context& context) : problem_(problem), rows_(rows) {
    DualForm<backend::PlainBlock<double>> form{problem, rows, context, true};
    const RidgeSystem<double> system = form.final_system();
    eigen_ = backend::eigensystem(system.matrix.dense());
    rotated_ = backend::product<double>(eigen_.vectors, system.sides);
    unit_ = form.unit();
    scale_ = form.scale();
  }

  double scale() const { return scale_; }

  /// Each row's outputs when it is left out. Those of each lambda stand side by side.
  Tensor<double> outputs(std::span<const double> lambdas) const {
    const Index count = std::ssize(rows_);
    const Index width = problem_.outputs();
    Tensor<double> inverses(count, std::ssize(lambdas));
    Tensor<double> scaled(count, width * std::ssize(lambdas));
    for (Index e = 0; e < count; ++e) {
      for (Index k = 0; k < std::ssize(lambdas); ++k) {
        inverses(e, k) = 1 / (std::max(eigen_.values[e], 0.0) + lambdas[k]);
        map(scaled.view().row(e).subspan(k * width, width)) = inverses(e, k) * map(rotated_.view().row(e));
      }
    }
    Tensor<double> squares = eigen_.vectors;
    map(squares) = map(squares).square();
    const Tensor<double> diagonals = backend::product<double>(backend::transposed(squares), inverses);
    Tensor<double> result = backend::product<double>(backend::transposed(eigen_.vectors), scaled);

    const Tensor<double> targets = problem_.targets.gather<double>(rows_);
    for (Index i = 0; i < count; ++i) {
      for (Index k = 0; k < std::ssize(lambdas); ++k) {
        const double diagonal = diagonals(i, k) - unit_[i] * unit_[i] / (scale_ + lambdas[k]);
        auto output = map(result.view().row(i).subspan(k * width, width));
        output = map(targets.view().row(i)) - output / (diagonal * std::sqrt(problem_.weight(rows_[i])));
      }
    }
    return result;
  }

  Validation best() const {
    const std::vector<double> lambdas = lambda_grid(typical_lambda(scale_), 10);
    return choose(problem_, validate(problem_, rows_, outputs(lambdas), lambdas));
  }

 private:
  const Problem& problem_;
  Indices rows_;
  backend::Eigensystem eigen_;
  Tensor<double> rotated_;  // the targets in the eigenvectors' basis
  Tensor<double> unit_;
  double scale_ = 0;
};

}  // namespace celm
