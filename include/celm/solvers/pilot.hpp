#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include <celm/backend/products.hpp>
#include <celm/solvers/problem.hpp>

namespace celm {

/// A first look at some rows from across the data: where their centre is, and how far from it a typical one lies.
/// Rows over four times the median distance away are outliers, and count towards neither.
template <Scalar T>
struct Pilot {
  Tensor<T> rows;    ///< less the centre; outliers are zeros
  Tensor<T> centre;  ///< one row
  double mean_square = 0;
  double outlier_square = std::numeric_limits<double>::infinity();

  /// Without `is_centred` the centre is the origin.
  Pilot(const Source& source, Indices indices, bool is_centred)
      : rows(source.gather<T>(indices)), centre(1, source.shape().size()) {
    std::vector<double> squares = subtract(centre);
    for (Index i = 0; i < rows.rows(); ++i) Problem::require_finite(squares[i], indices[i]);
    // The first mean may be dragged by outliers, but not so far that it hides them from the second.
    for (int round = 0; round < 2 && is_centred; ++round) {
      const Tensor<T> shift = backend::product<T>(inlier_shares(squares), rows);
      map(centre) += map(shift);
      squares = subtract(shift);
    }
    const Tensor<T> shares = inlier_shares(squares);
    for (Index i = 0; i < rows.rows(); ++i) {
      mean_square += shares[i] * squares[i];
      if (shares[i] == 0) map(rows.view().row(i)) = 0;
    }
  }

 private:
  std::vector<double> subtract(const Tensor<T>& shift) {
    std::vector<double> squares(rows.rows());
    parallel_ranges(rows.rows(), 64, [&](Index first, Index count) {
      for (Index i = first; i < first + count; ++i) {
        squares[i] = backend::centre<T>(rows.view().row(i), shift.values(), 1, rows.view().row(i));
      }
    });
    return squares;
  }

  /// 1 / (their count) for inliers, and 0 for outliers.
  Tensor<T> inlier_shares(const std::vector<double>& squares) {
    std::vector<double> sorted = squares;
    const auto middle = sorted.begin() + std::ssize(sorted) / 2;
    std::ranges::nth_element(sorted, middle);
    if (*middle > 0) outlier_square = 16 * *middle;
    Tensor<T> shares(1, rows.rows());
    for (Index i = 0; i < rows.rows(); ++i) shares[i] = squares[i] <= outlier_square ? 1 : 0;
    map(shares) /= map(shares).sum();
    return shares;
  }
};

}  // namespace celm
