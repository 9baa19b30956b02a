#pragma once

#include <algorithm>
#include <limits>

#include <celm/backend/decompositions.hpp>
#include <celm/backend/products.hpp>
#include <celm/core/eigen.hpp>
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

/// Subtracts the mean row, and returns it.
template <Scalar T>
Tensor<T> remove_column_means(Tensor<T>& rows) {
  Tensor<double> total(1, rows.cols());
  for (Index i = 0; i < rows.rows(); ++i) map(total.values()) += map(rows.view().row(i)).template cast<double>();
  map(total) /= static_cast<double>(rows.rows());
  Tensor<T> mean = total.cast<T>();
  map(rows).rowwise() -= map(mean.values());
  return mean;
}

/// Scales each row to length 1, unless it is zero.
template <Scalar T>
void normalise_rows(Tensor<T>& rows) {
  for (Index i = 0; i < rows.rows(); ++i) map(rows.view().row(i)).matrix().normalize();
}

/// Scales each eigenvector by (its eigenvalue + floor * their mean)^(-power / 2), unless all eigenvalues are zero.
inline void whiten(const Tensor<double>& values, Tensor<double>& vectors, double floor, double power) {
  const auto variances = map(values).col(0).max(0);
  if (const double mean = variances.mean(); mean > 0) {
    for (Index i = 0; i < vectors.rows(); ++i)
      map(vectors.view().row(i)) *= std::pow(variances[i] + floor * mean, -power / 2);
  }
}

}  // namespace celm
