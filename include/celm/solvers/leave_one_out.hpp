#pragma once

#include <cmath>
#include <map>
#include <set>
#include <span>
#include <vector>

#include <celm/backend/decompositions.hpp>
#include <celm/backend/plain_block.hpp>
#include <celm/solvers/dual.hpp>
#include <celm/solvers/kernel_form.hpp>
#include <celm/solvers/validation.hpp>

namespace celm {

/// Exact leave-one-out, of rows or of whole groups, for any lambda, from one eigendecomposition of the dual matrix
/// M.
///
/// With R = (M + lambda I)^-1 - u u^T / (scale + lambda), the weighted residuals of the rows G under the fit to all
/// others are (R_GG)^-1 (RT)_G. The second term removes the eigenvalue that `DualEquations` gave to the direction
/// u.
class LeaveOneOut {
 public:
  /// Each group's rows must stand together.
  LeaveOneOut(const Problem& problem, Indices rows, const Context& context) : problem_(problem), rows_(rows) {
    if (problem.is_kernel) {
      decompose(KernelForm<double>{problem, rows, context, true});
    } else {
      decompose(DualForm<backend::PlainBlock<double>>{problem, rows, context, true});
    }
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

    for (Index first = 0, end = 0; first < count; first = end) {
      while (end < count && problem_.group(rows_[end]) == problem_.group(rows_[first])) ++end;
      for (Index k = 0; k < std::ssize(lambdas); ++k) {
        const auto residuals = result.view().row_range(first, end - first).col_range(k * width, width);
        const double along_unit = 1 / (scale_ + lambdas[k]);
        if (residuals.rows == 1) {
          map(residuals) /= diagonals(first, k) - along_unit * unit_[first] * unit_[first];
        } else {
          divide_by_block(first, inverses.view().col_range(k, 1), along_unit, residuals);
        }
      }
    }
    const Tensor<double> targets = problem_.targets.gather<double>(rows_);
    for (Index i = 0; i < count; ++i) {
      const MatrixView<double> row{result.view().row(i).data(), std::ssize(lambdas), width};
      map(row) /= -std::sqrt(problem_.weight(rows_[i]));
      map(row).rowwise() += map(targets.view().row(i));
    }
    return result;
  }

  /// A row whose class has no other group is wrong at any lambda, and is not counted.
  Validation best() const {
    const std::vector<double> lambdas = lambda_grid(typical_lambda(problem_, scale_), 10);
    Tensor<double> scores = outputs(lambdas);
    const auto label = [&](Index row) { return problem_.labels.empty() ? 0 : problem_.labels[row]; };
    std::map<Index, std::set<Index>> groups;  // of each class
    for (const Index row : rows_) groups[label(row)].insert(problem_.group(row));
    std::vector<Index> counted;
    for (Index i = 0; i < scores.rows(); ++i) {
      if (groups[label(rows_[i])].size() < 2) continue;
      copy(scores.view().row_range(i, 1), scores.view().row_range(std::ssize(counted), 1));
      counted.push_back(rows_[i]);
    }
    return choose(problem_, validate(problem_, counted, scores.view().row_range(0, std::ssize(counted)), lambdas));
  }

 private:
  template <class Form>
  void decompose(Form form) {
    const RidgeSystem<double> system = form.final_system();
    eigen_ = backend::eigensystem(system.matrix.dense());
    rotated_ = backend::product<double>(eigen_.vectors, system.sides);
    unit_ = form.unit();
    scale_ = form.scale();
  }

  /// Applies (R_GG)^-1, for the group that starts at `first`.
  void divide_by_block(Index first, ConstView<double> inverses, double along_unit,
                       MatrixView<double> values) const {
    auto roots = Tensor<double>::from(eigen_.vectors.view().col_range(first, values.rows));
    map(roots).colwise() *= map(inverses).col(0).sqrt();
    backend::SymmetricMatrix<double> block{values.rows};
    backend::add_gram<double>(block, backend::transposed(roots));
    for (Index i = 0; i < values.rows; ++i) {
      for (Index j = 0; j <= i; ++j) block(i, j) -= along_unit * unit_[first + i] * unit_[first + j];
    }
    if (backend::factorise(block)) {
      backend::solve_factorised(block, values);
    } else {
      map(values) = std::numeric_limits<double>::quiet_NaN();  // this lambda will not be chosen
    }
  }

  const Problem& problem_;
  Indices rows_;
  backend::Eigensystem eigen_;
  Tensor<double> rotated_;  // the targets in the eigenvectors' basis
  Tensor<double> unit_;
  double scale_ = 0;
};

}  // namespace celm
