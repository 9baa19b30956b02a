#pragma once

#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <celm/core/eigen.hpp>
#include <celm/core/parallel.hpp>
#include <celm/solvers/system.hpp>

namespace celm {
namespace detail {

/// The Lanczos process on each column separately: A Q = Q T, for a tridiagonal T.
template <Scalar T>
struct Lanczos {
  std::vector<Tensor<T>> basis;
  Tensor<T> diagonal;  ///< a row for each step
  Tensor<T> lengths;   ///< the starting vectors' in row 0; below it, T's off-diagonal

  template <class Apply>
  Lanczos(const Apply& apply, Tensor<T> next, Index steps)
      : diagonal(steps, next.cols()), lengths(steps, next.cols()) {
    for (Index step = 0; step < steps; ++step) {
      auto length = map(lengths.view().row(step));
      auto along = map(diagonal.view().row(step));
      length = map(next).square().colwise().sum().sqrt().max(std::numeric_limits<T>::min());
      map(next).rowwise() /= length;
      basis.push_back(std::move(next));
      next = apply(basis[step]);
      if (step > 0) map(next) -= map(basis[step - 1]).rowwise() * length;
      along = (map(next) * map(basis[step])).colwise().sum();
      map(next) -= map(basis[step]).rowwise() * along;
    }
  }

  /// The coordinates of (I + shift A)^-1 applied to the starting vectors, by elimination on I + shift T.
  Tensor<T> solve(T shift) const {
    Tensor<T> y(diagonal.rows(), diagonal.cols());
    Tensor<T> pivots(diagonal.rows(), diagonal.cols());
    const auto row = [](auto& tensor, Index step) { return map(tensor.view().row(step)); };
    map(pivots) = 1 + shift * map(diagonal);
    row(y, 0) = row(lengths, 0);
    for (Index step = 1; step < y.rows(); ++step) {
      row(pivots, step) -= (shift * row(lengths, step)).square() / row(pivots, step - 1);
      row(y, step) = -shift * row(lengths, step) * row(y, step - 1) / row(pivots, step - 1);
    }
    for (Index step = y.rows() - 1; step >= 0; --step) {
      if (step + 1 < y.rows()) row(y, step) -= shift * row(lengths, step + 1) * row(y, step + 1);
      row(y, step) /= row(pivots, step);
    }
    return y;
  }
};

}  // namespace detail

/// The solutions for many lambdas, side by side, from the one factor at lambda_0.
///
/// With A = lambda_0 (G + lambda_0 I)^-1 and s = lambda / lambda_0 - 1, x(lambda) = x_0 - s (I + s A)^-1 A x_0. The
/// condition number of I + sA is the ratio of the lambdas, and one Krylov space serves every s.
template <Scalar T>
Tensor<T> solve_path(const RidgeSystem<T>& factorised, double lambda_0, std::span<const double> lambdas,
                     Index steps = 12) {
  const auto apply = [&](const Tensor<T>& x) {
    Tensor<T> result = factorised.solve(x);
    map(result) *= static_cast<T>(lambda_0);
    return result;
  };
  constexpr Index group = 256;  // columns whose bases are held at a time
  const Index outputs = factorised.sides.cols();
  auto solutions = Tensor<T>::uninitialized({factorised.sides.rows(), outputs * std::ssize(lambdas)});
  for (Index left = 0; left < outputs; left += group) {
    const Tensor<T> first = factorised.solve(Tensor<T>::from(factorised.sides.view().col_range(left, group)));
    const detail::Lanczos<T> lanczos{apply, apply(first), steps};
    std::vector<Tensor<T>> coordinates;
    for (const double lambda : lambdas) {
      const auto shift = static_cast<T>(lambda / lambda_0 - 1);
      map(coordinates.emplace_back(lanczos.solve(shift))) *= shift;
    }
    parallel_ranges(first.rows(), 4096 / first.cols(), [&](Index top, Index count) {
      const auto band = [&](auto matrix) { return map(matrix.row_range(top, count)); };
      for (Index k = 0; k < std::ssize(lambdas); ++k) {
        auto x = band(solutions.view().col_range(k * outputs + left, first.cols()));
        x = band(first.view());
        for (Index step = 0; step < steps; ++step)
          x -= band(lanczos.basis[step].view()).rowwise() * map(coordinates[k].view().row(step));
      }
    });
  }
  return solutions;
}

}  // namespace celm
