#pragma once

#include <celm/solvers/problem.hpp>

namespace celm::detail {

/// Writes the columns sqrt(w) [1; h - shift; t], with a zero for the 1 if there is no intercept.
inline void fill_columns(const Problem& problem, Indices rows, const Tensor<double>& shift,
                         MatrixView<double> columns) {
  for (Index i = 0; i < columns.cols; ++i)
    columns(0, i) = problem.intercept ? std::sqrt(problem.weight(rows[i])) : 0;
  problem.visit_centred(rows, shift, [&](Index first, MatrixView<double> chunk, auto /*squares*/) {
    copy_transposed(chunk, columns.row_range(1, chunk.cols).col_range(first, chunk.rows));
  });
  copy_transposed(problem.weighted_targets<double>(rows).view(),
                  columns.row_range(1 + problem.width(), problem.outputs()));
}

}  // namespace celm::detail
