#pragma once

#include <map>
#include <set>

#include <celm/solvers/centring.hpp>
#include <celm/solvers/spectrum.hpp>
#include <celm/solvers/validation.hpp>

namespace celm {

/// Exact leave-one-out, of rows or of whole groups, for any lambda, from one `Spectrum`.
///
/// The weighted residuals of the rows G under the fit to all others are (R_GG)^-1 (RT)_G. With Q the rotated rows
/// and M = Q (D + lambda)^-1 Q^T,
///
///     R = I - M - u u^T                   in the primal form
///     R = M - u u^T / (scale + lambda)    in the dual, which removes the eigenvalue that u was given
class LeaveOneOut {
 public:
  /// Each group's rows must stand together.
  LeaveOneOut(const Problem& problem, Indices rows, const Context& context)
      : problem_(problem),
        rows_(rows),
        context_(context),
        spectrum_(problem, rows, context),
        centring_(problem, rows) {}

  const Spectrum& spectrum() const { return spectrum_; }

  /// Each row's outputs when it is left out. Those of each lambda stand side by side.
  Tensor<double> outputs(std::span<const double> lambdas) const {
    constexpr Index block_rows = 2048;
    const Index count = std::ssize(rows_);
    const Shape shape{count, problem_.outputs() * std::ssize(lambdas)};
    context_.spare_memory(8 * static_cast<double>(shape.size()), concat("leave-one-out of ", count, " samples"));
    auto result = Tensor<double>::uninitialized(shape);
    for (Index first = 0, end = 0; first < count; first = end) {
      context_.report("choosing lambda", first, count);
      end = end_of_group(std::min(first + block_rows, count) - 1);
      fill_residuals(first, lambdas, result.view().row_range(first, end - first));
    }
    const Tensor<double> targets = problem_.targets.gather<double>(rows_);
    for (Index i = 0; i < count; ++i) {
      const MatrixView<double> row{result.view().row(i).data(), std::ssize(lambdas), problem_.outputs()};
      map(row) /= -std::sqrt(problem_.weight(rows_[i]));
      map(row).rowwise() += map(targets.view().row(i));
    }
    return result;
  }

  /// If the smallest lambda wins, as it does on data without noise, the grid goes on down to the rounding errors.
  Validation best() const {
    std::vector<Validation> tried = judge(lambda_grid(typical_lambda(problem_, spectrum_.scale()), 10));
    Validation choice = choose(problem_, tried);
    if (choice.lambda > tried.front().lambda) return choice;
    std::vector<double> lower = lambda_grid(choice.lambda * 1e-4, 7);
    std::erase_if(lower, [&](double lambda) { return lambda < 10 * spectrum_.noise(); });
    if (!lower.empty()) tried.append_range(judge(lower));
    return choose(problem_, tried);
  }

 private:
  Index end_of_group(Index place) const {
    Index end = place + 1;
    while (end < std::ssize(rows_) && problem_.group(rows_[end]) == problem_.group(rows_[place])) ++end;
    return end;
  }

  /// A row whose class has no other group is wrong at any lambda, and is not counted.
  std::vector<Validation> judge(const std::vector<double>& lambdas) const {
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
    return validate(problem_, counted, scores.view().row_range(0, std::ssize(counted)), lambdas);
  }

  /// R = identity I + sign M - along_unit u u^T.
  struct Terms {
    double identity;
    double sign;
    double along_unit;
  };

  Terms terms(double lambda) const {
    return spectrum_.is_dual() ? Terms{0, 1, 1 / (spectrum_.scale() + lambda)} : Terms{1, -1, 1};
  }

  /// For whole groups, from the row at `top` on.
  void fill_residuals(Index top, std::span<const double> lambdas, MatrixView<double> result) const {
    const Index width = problem_.outputs();
    const Tensor<double> inverses = spectrum_.inverses(lambdas);
    const Tensor<double> rotated = spectrum_.rotated_rows(top, result.rows);
    Tensor<double> squares = rotated;
    map(squares) = map(squares).square();
    const Tensor<double> diagonals = backend::product<double>(squares, inverses);
    backend::multiply<double>(rotated, spectrum_.rotated_solutions(inverses), result);

    parallel_for(std::ssize(lambdas), [&](Index k) {
      const Terms r = terms(lambdas[k]);
      const MatrixView<double> all = result.col_range(k * width, width);
      map(all) = r.identity * map(centring_.targets.view().row_range(top, all.rows)) + r.sign * map(all);
      for (Index i = 0, count = 0; i < all.rows; i += count) {
        count = end_of_group(top + i) - top - i;
        if (count == 1) {
          map(all.row(i)) /=
              r.identity + r.sign * diagonals(i, k) - r.along_unit * std::pow(centring_.unit[top + i], 2);
        } else {
          auto roots = Tensor<double>::from(rotated.view().row_range(i, count));
          map(roots).rowwise() *= map(inverses).col(k).transpose().sqrt();
          divide_by_block(top + i, roots, r, all.row_range(i, count));
        }
      }
    });
  }

  /// Applies (R_GG)^-1, for the group that starts at `first`, whose part of M is the Gram matrix of `roots`.
  void divide_by_block(Index first, const Tensor<double>& roots, const Terms& r, MatrixView<double> values) const {
    backend::SymmetricMatrix<double> block{values.rows};
    backend::add_gram<double>(block, roots);
    for (Index i = 0; i < values.rows; ++i) {
      for (Index j = 0; j <= i; ++j)
        block(i, j) = r.sign * block(i, j) - r.along_unit * centring_.unit[first + i] * centring_.unit[first + j];
    }
    block.add_to_diagonal(r.identity);
    if (backend::factorise(block)) {
      backend::solve_factorised(block, values);
    } else {
      map(values) = std::numeric_limits<double>::quiet_NaN();  // this lambda will not be chosen
    }
  }

  const Problem& problem_;
  Indices rows_;
  const Context& context_;
  Spectrum spectrum_;
  Centring centring_;
};

}  // namespace celm
