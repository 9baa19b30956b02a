#pragma once

#include <celm/solvers/centring.hpp>
#include <celm/solvers/normal_equations.hpp>

namespace celm {

/// Greedy orthogonal selection among groups of consecutive features: each step takes the group that lowers the
/// ridge loss most, beside those already taken. It is a Cholesky factorisation whose pivots the targets choose.
class ForwardSelection {
 public:
  ForwardSelection(RidgeSystem<double> system, double lambda, Index group_size)
      : matrix_(std::move(system.matrix)),
        size_(group_size),
        outputs_(system.sides.cols()),
        blocks_(matrix_.order(), size_ + outputs_),
        panel_(round_up(128, size_), matrix_.order()),
        is_taken_(matrix_.order() / size_) {
    matrix_.add_to_diagonal(lambda);
    least_pivot_ = 1e-7 * matrix_.mean_diagonal() + std::numeric_limits<double>::min();
    copy(system.sides.view(), blocks_.view().col_range(size_, outputs_));
    for (Index row = 0; row < blocks_.rows(); ++row) {
      for (Index j = 0; j < size_; ++j) blocks_(row, j) = matrix_.at(row, row / size_ * size_ + j);
    }
  }

  /// Takes the best group that is left, and returns its number.
  Index next() {
    std::vector<double> gains(is_taken_.size(), -1);
    parallel_ranges(std::ssize(gains), divide_up(512, size_), [&](Index first, Index count) {
      Tensor<double> scratch(size_, blocks_.cols());
      for (Index group = first; group < first + count; ++group) {
        if (is_taken_[group]) continue;
        copy(block(group), scratch.view());
        eliminate(scratch.view());
        gains[group] = map(scratch).rightCols(outputs_).square().sum();
      }
    });
    const Index best = std::ranges::max_element(gains) - gains.begin();
    take(best);
    return best;
  }

 private:
  MatrixView<double> block(Index group) { return blocks_.view().row_range(group * size_, size_); }

  /// Turns [D, X] into [L^T, L^-1 X], where D = LL^T. A direction that is lost in rounding gives zeros.
  void eliminate(MatrixView<double> rows) const {
    for (Index p = 0; p < size_; ++p) {
      map(rows.row(p)) *= rows(p, p) > least_pivot_ ? 1 / std::sqrt(rows(p, p)) : 0;
      for (Index q = p + 1; q < size_; ++q) map(rows.row(q)) -= rows(p, q) * map(rows.row(p));
    }
  }

  void take(Index group) {
    using backend::Store, backend::transposed;
    is_taken_[group] = true;
    const Index order = matrix_.order();
    Tensor<double> rows(size_, blocks_.cols() + order);
    const MatrixView<double> factor = rows.view().col_range(blocks_.cols(), order);
    copy(block(group), rows.view());
    for (Index p = 0; p < size_; ++p) {
      for (Index j = 0; j < order; ++j) factor(p, j) = matrix_.at(group * size_ + p, j);
    }
    const MatrixView<double> pending = panel_.view().row_range(0, filled_);
    if (filled_ > 0)
      backend::multiply<double>(transposed(pending.col_range(group * size_, size_)), pending, factor,
                                Store::subtract);
    eliminate(rows.view());

    backend::multiply<double>(transposed(factor), rows.view().col_range(size_, outputs_),
                              blocks_.view().col_range(size_, outputs_), Store::subtract);
    for (Index row = 0; row < order; ++row) {
      for (Index p = 0; p < size_; ++p)
        map(blocks_.view().row(row).first(size_)) -=
            factor(p, row) * map(factor.row(p).subspan(row / size_ * size_, size_));
    }
    copy(factor, panel_.view().row_range(filled_, size_));
    filled_ = (filled_ + size_) % panel_.rows();
    if (filled_ == 0) backend::update<double>(matrix_, transposed(panel_), transposed(panel_), Store::subtract);
  }

  backend::SymmetricMatrix<double> matrix_;  // what the groups taken leave of it, but for the panel
  Index size_;
  Index outputs_;
  Tensor<double> blocks_;  // for each group, what they leave of its diagonal block and of its H^T T
  Tensor<double> panel_;   // the factor's latest columns, as rows
  Index filled_ = 0;
  std::vector<bool> is_taken_;
  double least_pivot_ = 0;
};

/// The exact leave-one-out squared error of ridge on the first feature, on the first two, and so on. In the basis
/// L^-1 h, each further feature adds one term to a row's fit and one to its leverage.
inline std::vector<double> press_of_prefixes(const Problem& problem, Indices rows, const NormalEquations& equations,
                                             double lambda, const Context& context) {
  constexpr Index block_rows = 1024;
  RidgeSystem<double> system = equations.system(context);
  if (!system.factorise(lambda + 1e-7 * system.matrix.mean_diagonal(), context, "pruning"))
    throw Error("the features are too ill-conditioned to prune");
  backend::solve_lower(system.matrix, system.sides.view());
  const Centring centring{problem, rows};
  Tensor<double> sums(divide_up(std::ssize(rows), block_rows), problem.width());
  parallel_ranges(std::ssize(rows), block_rows, [&](Index first, Index count) {
    auto rotated = Tensor<double>::from_transposed(
        problem.gather_centred(rows.subspan(first, count), equations.means.as<double>()).view());
    backend::solve_lower(system.matrix, rotated.view());
    auto residuals = Tensor<double>::from_transposed(centring.targets.view().row_range(first, count));
    auto slack = Tensor<double>::from_transposed(centring.unit.view().row_range(first, count));
    map(slack) = 1 - map(slack).square();
    for (Index j = 0; j < rotated.rows(); ++j) {
      const auto feature = map(rotated.view().row(j));
      map(slack.values()) -= feature.square();
      for (Index k = 0; k < residuals.rows(); ++k) {
        map(residuals.view().row(k)) -= system.sides(j, k) * feature;
        sums(first / block_rows, j) +=
            (map(residuals.view().row(k)) / map(slack.values()).max(1e-12)).square().sum();
      }
    }
  });
  std::vector<double> press(problem.width());
  map(std::span{press}) = map(sums).colwise().sum();
  return press;
}

}  // namespace celm
