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
  NormalEquations merged(const NormalEquations& more) const {
    if (more.outputs() < outputs())
      throw Error("equations of ", outputs(), " outputs cannot take rows of ", more.outputs());
    const double total = weight + more.weight;
    if (!(total > 1e-12 * weight)) throw Error("no rows would be left in the equations");
    const double between = weight * more.weight / total;
    Tensor<double> gap = more.means.expect({width()}).as<double>();
    Tensor<double> target_gap = more.target_means.as<double>();
    map(gap.values()) -= map(means.as<double>().values());
    map(target_gap.values().first(outputs())) -= map(target_means.as<double>().values());

    Tensor<double> new_scatter = more.scatter.as<double>();
    Tensor<double> new_cross = more.cross.as<double>();
    map(new_scatter.values()) += map(scatter.expect({row_start(width())}).as<double>().values());
    map(new_cross).leftCols(outputs()) += map(cross.expect({width(), outputs()}).as<double>());
    for (Index i = 0; i < width(); ++i) {
      map(new_scatter.values().subspan(row_start(i), i + 1)) += between * gap[i] * map(gap.values().first(i + 1));
      map(new_cross.view().row(i)) += between * gap[i] * map(target_gap.values());
    }
    const auto blend = [&](const Weights& newer, Tensor<double> step) {
      map(step.values()) = map(newer.as<double>().values()) - weight / total * map(step.values());
      return step;
    };
    return {total, std::move(new_scatter), std::move(new_cross), blend(more.means, gap),
            blend(more.target_means, target_gap)};
  }

  /// The equations with every row's weight multiplied by that factor. Below 1 it forgets.
  NormalEquations scaled(double factor) const {
    const auto times = [factor](const Weights& sums) {
      Tensor<double> result = sums.as<double>();
      map(result.values()) *= factor;
      return result;
    };
    return {factor * weight, times(scatter), times(cross), means, target_means};
  }

  /// The equations without rows that they hold. That is exact only if both were summed in float64.
  NormalEquations without(const NormalEquations& part) const { return merged(part.scaled(-1)); }

  /// The same with `count` outputs, of which those at `places` are the present ones, and the others zero.
  NormalEquations with_outputs(Indices places, Index count) const {
    Tensor<double> new_cross(width(), count);
    Tensor<double> new_means{Shape{count}};
    for (Index k = 0; k < outputs(); ++k) {
      map(new_cross).col(places[k]) = map(cross.expect({width(), std::ssize(places)}).as<double>()).col(k);
      new_means[places[k]] = target_means.as<double>()[k];
    }
    return {weight, scatter, std::move(new_cross), means, std::move(new_means)};
  }

  /// The equations of those features alone, in that order.
  NormalEquations with_features(Indices columns) const {
    auto some = Tensor<double>::uninitialized({row_start(std::ssize(columns))});
    const Tensor<double>& all = scatter.as<double>();
    for (Index i = 0; i < std::ssize(columns); ++i) {
      for (Index j = 0; j <= i; ++j)
        some[row_start(i) + j] =
            all[row_start(std::max(columns[i], columns[j])) + std::min(columns[i], columns[j])];
    }
    return {weight, std::move(some), cross.as<double>().pick(columns), means.as<double>().pick(columns),
            target_means};
  }

  RidgeSystem<double> system(const Context& context) const {
    context.spare_memory(backend::SymmetricMatrix<double>::bytes(width()),
                         concat("a ridge fit of ", width(), " features"));
    RidgeSystem<double> result{backend::SymmetricMatrix<double>{width()},
                               cross.expect({width(), outputs()}).as<double>()};
    const double* next = scatter.expect({row_start(width())}).as<double>().data();
    for (Index i = 0; i < width(); ++i) {
      for (Index j = 0; j <= i; ++j) result.matrix(i, j) = *next++;
    }
    return result;
  }

  /// The head that a solution of that system stands for.
  Affine head(const Tensor<double>& solution, const Context& context) const {
    auto weights = Tensor<double>::from_transposed(solution.view());
    Tensor<double> bias = target_means.as<double>();
    backend::multiply<double>(weights, means.as<double>(), bias.view(), backend::Store::subtract);
    return {context.keep(std::move(weights)), context.keep(std::move(bias))};
  }

  Affine solve(double lambda, const Context& context = {}) const {
    RidgeSystem<double> equations = system(context);
    if (!equations.factorise(lambda, context, "solving"))
      throw Error("the equations are singular at lambda ", lambda, ": give a larger one");
    return head(equations.solve(equations.sides), context);
  }
};

}  // namespace celm
