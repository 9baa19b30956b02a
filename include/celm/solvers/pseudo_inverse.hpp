#pragma once

// Least squares of minimum norm, B = H^+ T, in double and without forming H^T H. A positive lambda gives ridge.

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <celm/backend/decompositions.hpp>
#include <celm/backend/products.hpp>
#include <celm/core/context.hpp>
#include <celm/solvers/sample_columns.hpp>
#include <celm/solvers/solver.hpp>

namespace celm {
namespace detail {

/// Equations with the intercept eliminated, one in each column, and the weighted means that bring it back.
struct Reduced {
  Tensor<double> equations;  ///< a row to ignore, the unknowns' rows, then the targets'
  Tensor<double> means;      ///< of [1, h - shift, t]
};

/// For more rows than features: the triangle of a streamed QR decomposition. The intercept's column comes first,
/// so what remains of the triangle is that of the centred data.
inline Reduced reduce_tall(const Problem& problem, Indices rows, const Tensor<double>& shift, double lambda,
                           const Context& context) {
  constexpr Index block_rows = 4096;
  const Index order = 1 + problem.width() + problem.outputs();
  Tensor<double> triangle(order, order);
  for (Index j = 1; j <= problem.width(); ++j) triangle(j, j) = std::sqrt(lambda);
  for (Index first = 0; first < std::ssize(rows); first += block_rows) {
    context.report("features", first, std::ssize(rows));
    auto columns = Tensor<double>::uninitialized({order, std::min(block_rows, std::ssize(rows) - first)});
    fill_columns(problem, rows.subspan(first, columns.cols()), shift, columns.view());
    backend::extend_triangle(triangle.view(), columns.view());
  }
  auto means = Tensor<double>::from_transposed(triangle.view().col_range(0, 1));
  if (problem.intercept) map(means) /= triangle(0, 0);
  return {Tensor<double>::from(triangle.view().col_range(1, problem.width())), std::move(means)};
}

/// For fewer rows than features: the centred rows. Ridge is the minimum-norm solution of [H, sqrt(lambda) I] X = T.
inline Reduced reduce_wide(const Problem& problem, Indices rows, const Tensor<double>& shift, double lambda) {
  const Index count = std::ssize(rows);
  Tensor<double> columns(1 + problem.width() + problem.outputs(), count);
  fill_columns(problem, rows, shift, columns.view());
  const auto roots = Tensor<double>::from(columns.view().row_range(0, 1));
  Tensor<double> means = backend::product<double>(roots, backend::transposed(columns));
  map(means) /= problem.total_weight(rows);
  backend::multiply<double>(backend::transposed(means), roots, columns.view(), backend::Store::subtract);
  if (lambda == 0) return {std::move(columns), std::move(means)};

  const Index end = 1 + problem.width();
  Tensor<double> extended(columns.rows() + count, count);
  copy(columns.view().row_range(0, end), extended.view());
  for (Index i = 0; i < count; ++i) extended(end + i, i) = std::sqrt(lambda);
  copy(columns.view().row_range(end, problem.outputs()), extended.view().row_range(end + count, problem.outputs()));
  return {std::move(extended), std::move(means)};
}

/// `method` is a decomposition that finds the rank. With a positive lambda the rank is full, and QR needs no
/// pivots.
inline Solution solve_orthogonally(const Job& job, backend::Rank method) {
  const auto& [problem, rows, lambda, tuning, context, searches] = job;
  using backend::transposed;
  const Index count = std::ssize(rows);
  const Index width = problem.width();
  const Index outputs = problem.outputs();
  context.spare_memory(3.0 * sizeof(double) * static_cast<double>(width + outputs) *
                           static_cast<double>(std::min(count, width + outputs)),
                       concat("the decomposition of ", count, " samples of ", width, " features"));

  // Measuring from one of the rows makes constant columns exactly zero, and so keeps them out of the rank.
  const Tensor<double> shift =
      problem.intercept ? problem.features.gather<double>(rows.first(1)) : Tensor<double>(1, width);
  Reduced reduced = count > width ? reduce_tall(problem, rows, shift, lambda, context)
                                  : reduce_wide(problem, rows, shift, lambda);
  context.report("solving", 0, 1);
  const Index unknowns = reduced.equations.rows() - 1 - outputs;
  const auto matrix = reduced.equations.view().row_range(1, unknowns);
  auto sides = Tensor<double>::from_transposed(reduced.equations.view().row_range(1 + unknowns, outputs));
  if (method == backend::Rank::by_pivoted_qr && lambda > 0) method = backend::Rank::is_full;
  const double tolerance = std::numeric_limits<double>::epsilon() * static_cast<double>(std::max(count, width));
  const backend::LeastSquares fit =
      method == backend::Rank::is_full && count > width
          ? backend::LeastSquares{backend::back_substitute(matrix, std::move(sides)), width}
          : backend::solve_minimum_norm(matrix, sides, method, tolerance);
  if (fit.rank < width && lambda == 0)
    context.remark("the ", width, " features have rank ", fit.rank, ": took the solution of least norm");

  auto weights = Tensor<double>::from_transposed(fit.solution.view().row_range(0, width));
  if (!problem.intercept) return {.head = {context.keep(std::move(weights))}, .is_dual = count <= width};
  const auto mean = reduced.means.view().col_range(1, width);
  map(mean) += map(shift);
  auto bias = Tensor<double>::from(reduced.means.view().col_range(1 + width, outputs));
  backend::multiply<double>(mean, transposed(weights), bias.view(), backend::Store::subtract);
  return {.head = {context.keep(std::move(weights)), context.keep(std::move(bias).reshaped({outputs}))},
          .is_dual = count <= width};
}

}  // namespace detail

/// Singular values below epsilon * max(rows, features) times the largest count as zero.
inline Solution solve_by_svd(const Job& job) { return detail::solve_orthogonally(job, backend::Rank::by_svd); }

/// At lambda 0 it is a complete orthogonal decomposition, with the same threshold.
inline Solution solve_by_qr(const Job& job) {
  return detail::solve_orthogonally(job, backend::Rank::by_pivoted_qr);
}

}  // namespace celm
