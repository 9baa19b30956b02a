#pragma once

#include <algorithm>

#include <celm/backend/decompositions.hpp>
#include <celm/backend/products.hpp>
#include <celm/core/random.hpp>

namespace celm {

/// A matrix of independent standard normal values.
inline Tensor<double> gaussian_matrix(Index rows, Index cols, Random& random) {
  auto matrix = Tensor<double>::uninitialized({rows, cols});
  for (double& value : matrix.values()) value = random.normal();
  return matrix;
}

/// The leading eigenvectors of X^T X and their eigenvalues, by randomised subspace iteration (Halko, Martinsson and
/// Tropp 2011). The vectors are orthonormal however rough they are; there are at most as many as X has rows or
/// columns.
template <Scalar T>
backend::Eigensystem principal_directions(const Tensor<T>& x, Index count, Random random) {
  using backend::product, backend::transposed;
  count = std::min({count, x.rows(), x.cols()});
  Tensor<T> directions = product<T>(gaussian_matrix(count, x.rows(), random).template cast<T>(), x);
  for (int round = 0; round < 2; ++round) {
    const Tensor<T> projected = product<T>(x, transposed(directions));
    const Tensor<double> basis = backend::orthonormalise(Tensor<double>::from_transposed(projected.view()));
    directions = product<T>(basis.cast<T>(), x);
  }
  const auto spanning = directions.template cast<double>();
  backend::Eigensystem result = backend::eigensystem(product<double>(spanning, transposed(spanning)));
  result.vectors = backend::orthonormalise(product<double>(result.vectors, spanning));
  return result;
}

}  // namespace celm
