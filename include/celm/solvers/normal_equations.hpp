#pragma once

#include <string_view>
#include <utility>

#include <celm/core/eigen.hpp>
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

  Affine solve(double lambda, const Context& context) const {
    context.spare_memory(backend::SymmetricMatrix<double>::bytes(width()),
                         concat("a ridge fit of ", width(), " features"));
    RidgeSystem<double> system{backend::SymmetricMatrix<double>{width()}, cross.as<double>()};
    const double* next = scatter.as<double>().data();
    for (Index i = 0; i < width(); ++i) {
      for (Index j = 0; j <= i; ++j) system.matrix(i, j) = *next++;
    }
    if (!system.factorise(lambda, context, "solving"))
      throw Error("the equations are singular at lambda ", lambda, ": give a larger one");
    auto weights = Tensor<double>::from_transposed(system.solve(system.sides).view());
    Tensor<double> bias = target_means.as<double>();
    backend::multiply<double>(weights, means.as<double>(), bias.view(), backend::Store::subtract);
    return {context.keep(std::move(weights)), context.keep(std::move(bias))};
  }
};

}  // namespace celm
