#pragma once

#include <celm/solvers/centring.hpp>
#include <celm/solvers/feature_rows.hpp>

namespace celm::detail {

inline double share_of_length(const Tensor<double>& part, const Tensor<double>& whole) {
  return std::sqrt(map(part).square().sum() /
                   std::max(map(whole).square().sum(), std::numeric_limits<double>::min()));
}

/// sqrt(w) (KB + b - T) + lambda B / sqrt(w), against the centred targets.
inline double kernel_residual(const Problem& problem, Indices rows, const Affine& head, double lambda) {
  Tensor<double> residuals = problem.features.through(head).gather<double>(rows);
  map(residuals) -= map(problem.targets.gather<double>(rows));
  for (Index i = 0; i < residuals.rows(); ++i) {
    const double weight = problem.weight(rows[i]);
    map(residuals).row(i) += lambda / weight * map(head.weights.as<double>()).col(rows[i]).transpose();
    map(residuals).row(i) *= std::sqrt(weight);
  }
  return share_of_length(residuals, Centring{problem, rows}.targets);
}

/// Z^T sqrt(w) (HB + b - T) + lambda B, against Z^T times the centred targets. One pass makes the two side by side.
inline double gradient_residual(const Problem& problem, Indices rows, const Affine& head, double lambda,
                                const Context& context) {
  const Index outputs = problem.outputs();
  const FeatureRows<double> features{problem, rows, 0, context};
  const Centring centring{problem, rows};
  const Tensor<double> offset = Source{features.centre()}.through(head).gather<double>();
  Tensor<double> weights(problem.width(), 2 * outputs);
  copy_transposed(head.weights.as<double>().view(), weights.view());
  Tensor<double> both = features.round_trip(weights, [&](Index first, MatrixView<double> y) {
    for (Index i = 0; i < y.rows; ++i) {
      const auto target = map(centring.targets.view().row(first + i));
      const double root = std::sqrt(problem.weight(rows[first + i]));
      map(y.row(i).first(outputs)) += root * (map(offset.values()) - map(centring.target_means.values())) - target;
      map(y.row(i).last(outputs)) = target;
    }
  });
  map(both) += lambda * map(weights);
  return share_of_length(Tensor<double>::from(both.view().col_range(0, outputs)),
                         Tensor<double>::from(both.view().col_range(outputs, outputs)));
}

}  // namespace celm::detail
