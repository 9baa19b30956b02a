#pragma once

#include <celm/backend/products.hpp>
#include <celm/core/context.hpp>
#include <celm/solvers/affine.hpp>
#include <celm/solvers/problem.hpp>

namespace celm {

/// An unpenalised intercept comes to the same as taking the unit vector u, along sqrt(w), out of every column of
/// the weighted features and targets. Without an intercept u is zero.
struct Centring {
  bool intercept = false;
  double root_weight = 0;
  Tensor<double> unit;
  Tensor<double> targets;  ///< sqrt(w) (t - their mean)
  Tensor<double> target_means;

  Centring() = default;

  Centring(const Problem& problem, Indices rows)
      : intercept(problem.intercept),
        root_weight(std::sqrt(problem.total_weight(rows))),
        unit(std::ssize(rows), 1),
        targets(problem.weighted_targets<double>(rows).reshaped({std::ssize(rows), problem.outputs()})) {
    for (Index i = 0; i < unit.rows() && intercept; ++i) unit[i] = std::sqrt(problem.weight(rows[i])) / root_weight;
    target_means = project_out(targets);
    map(target_means) /= root_weight;
  }

  /// Takes u out of each column, and returns how much of it there was.
  Tensor<double> project_out(Tensor<double>& columns) const {
    Tensor<double> along = backend::product<double>(backend::transposed(unit), columns);
    backend::multiply<double>(unit, along, columns.view(), backend::Store::subtract);
    return along;
  }

  /// The head with those weights, whose outputs without an intercept would have that weighted mean. There may be
  /// several fits, one below the other.
  Affine head_with_mean(Tensor<double> weights, Tensor<double> mean_outputs, const Context& context) const {
    if (!intercept) return {context.keep(std::move(weights))};
    const Index fits = weights.rows();
    for (Index j = 0; j < fits; ++j) mean_outputs[j] = target_means[j % targets.cols()] - mean_outputs[j];
    return {context.keep(std::move(weights)), context.keep(std::move(mean_outputs).reshaped({fits}))};
  }

  /// The same, given u^T Z for the rows sqrt(w) (h - centre).
  template <Scalar T>
  Affine head(Tensor<double> weights, const Tensor<T>& centre, std::span<const double> along,
              const Context& context) const {
    auto mean = centre.template cast<double>();
    map(mean.values()) += map(along) / root_weight;
    Tensor<double> mean_outputs = backend::product<double>(mean, backend::transposed(weights));
    return head_with_mean(std::move(weights), std::move(mean_outputs), context);
  }
};

}  // namespace celm
