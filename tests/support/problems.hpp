#pragma once

#include <celm/backend/products.hpp>
#include <celm/solvers/ridge.hpp>

#include "support/checks.hpp"

namespace celm::test {

/// Features with a mean, and targets that partly depend on them.
inline Problem random_problem(Index rows, Index width, Random& random, Index outputs = 2) {
  Tensor<double> features = normal({rows, width}, random);
  map(features) += 0.5;
  Tensor<double> targets = backend::product<double>(features, normal({width, outputs}, random));
  map(targets) = map(targets) / std::sqrt(width) + map(normal({rows, outputs}, random));
  return {std::move(features), std::move(targets)};
}

inline Tensor<double> outputs_of(const Affine& head, const Source& features) {
  return features.through(head).gather<double>();
}

/// The largest entry of the objective's gradient, relative to the size that it has for zero weights.
inline double gradient_size(const Problem& problem, const RidgeFit& fit) {
  const Tensor<double> h = problem.features.gather<double>();
  Tensor<double> targets = problem.targets.gather<double>();
  Tensor<double> residuals = outputs_of(fit.head, problem.features);
  map(residuals) -= map(targets);
  for (Index i = 0; i < h.rows(); ++i) {
    map(residuals.view().row(i)) *= problem.weight(i);
    map(targets.view().row(i)) *= problem.weight(i);
  }
  Tensor<double> gradient = backend::product<double>(backend::transposed(residuals), h);
  map(gradient) += fit.lambda * map(fit.head.weights.as<double>());
  const double of_intercept = problem.intercept ? map(residuals).colwise().sum().abs().maxCoeff() : 0;
  return std::max(map(gradient).abs().maxCoeff(), of_intercept) /
         map(backend::product<double>(backend::transposed(targets), h)).abs().maxCoeff();
}

inline double weight_error(const Affine& actual, const Affine& expected) {
  const double of_bias = expected.bias.empty() ? 0 : error(actual.bias.as<double>(), expected.bias.as<double>());
  return std::max(error(actual.weights.as<double>(), expected.weights.as<double>()), of_bias);
}

inline const Context in_double{.precision = Precision::float64};

}  // namespace celm::test
