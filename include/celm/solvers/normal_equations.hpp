#pragma once

#include <string_view>
#include <utility>

#include <celm/core/eigen.hpp>
#include <celm/data/source.hpp>
#include <celm/solvers/affine.hpp>
#include <celm/solvers/system.hpp>

namespace celm {

/// All that ridge needs to know of any number of rows, in double. With an intercept the sums are taken around the
/// weighted means; without one the means are zeros.
struct NormalEquations {
  static constexpr std::string_view name = "normal-equations";

  double weight = 0;  ///< of all rows
  Weights scatter{};  ///< H^T H: its lower triangle, row after row
  Weights cross{};    ///< H^T T
  Weights means{};    ///< of the features
  Weights target_means{};

  void fields(Fields& list) {
    list.option("weight", weight, {0, 1e18}, "of all rows");
    list.state("scatter", scatter);
    list.state("cross", cross);
    list.state("means", means);
    list.state("target_means", target_means);
  }

  Index width() const { return means.shape().size(); }
  Index outputs() const { return target_means.shape().size(); }
  static Index row_start(Index row) { return row * (row + 1) / 2; }

  /// The equations of both sets of rows (Chan, Golub and LeVeque 1979): the sums gain the scatter between the two
  /// means. `more` may have further outputs, which are zero in these rows.
  NormalEquations merged(const NormalEquations& more) const;

  /// The equations with every row's weight multiplied by that factor. Below 1 it forgets.
  NormalEquations scaled(double factor) const;

  /// The equations without rows that they hold. That is exact only if both were summed in float64.
  NormalEquations without(const NormalEquations& part) const { return merged(part.scaled(-1)); }

  /// The same with `count` outputs, of which those at `places` are the present ones, and the others zero.
  NormalEquations with_outputs(Indices places, Index count) const;

  /// The equations of those features alone, in that order.
  NormalEquations with_features(Indices columns) const;

  RidgeSystem<double> system(const Context& context) const;

  /// The head that a solution of that system stands for.
  Affine head(const Tensor<double>& solution, const Context& context) const;

  Affine solve(double lambda, const Context& context = {}) const;
};

}  // namespace celm
