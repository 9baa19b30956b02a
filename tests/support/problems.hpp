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

inline const Context in_double{.precision = Precision::float64};

}  // namespace celm::test
