#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include <celm/backend/operations.hpp>
#include <celm/core/eigen.hpp>
#include <celm/data/dataset.hpp>
#include <celm/data/source.hpp>

namespace celm {

/// Minimise sum_i w_i |h_i B + b - t_i|^2 + lambda |B|^2, over the weights B and perhaps the intercept b.
struct Problem {
  Source features;
  Source targets;
  bool intercept = true;
  std::vector<double> weights{};  ///< empty for all ones
  std::vector<Index> groups{};    ///< as in `Dataset`
  std::vector<Index> labels{};    ///< of a classification, whose targets are one-hot; otherwise empty
  /// Whether feature j is a kernel between the row and row j. The penalty is then lambda tr(B^T K B), which makes
  /// this kernel ridge regression.
  bool is_kernel = false;

  static Problem classification(const Dataset& data, bool intercept = true) {
    const auto one_hot = [labels = data.labels](Indices indices, auto out) {
      std::ranges::fill(out.values(), 0);
      for (Index i = 0; i < out.size; ++i) out.sample(i)[labels[indices[i]]] = 1;
    };
    const Source targets{data.size(), {std::ssize(data.classes)}, one_hot};
    return {data.samples, targets, intercept, data.weights, data.groups, data.labels, data.is_kernel};
  }

  Index width() const { return features.shape().size(); }
  Index outputs() const { return targets.shape().size(); }
  double weight(Index row) const { return weights.empty() ? 1 : weights[row]; }

  Index group(Index row) const { return groups.empty() ? row : groups[row]; }
  double total_weight(Indices rows) const {
    double total = 0;
    for (const Index row : rows) total += weight(row);
    return total;
  }

  /// Throws unless the parts agree with each other.
  void validate() const {
    const Index size = features.size();
    for (const Index length : {std::ssize(weights), std::ssize(groups), std::ssize(labels)}) {
      if (length != 0 && length != size)
        throw Error("there are ", size, " samples but ", length, " weights, groups or labels");
    }
    if (targets.size() != size) throw Error("there are ", size, " samples but ", targets.size(), " targets");
    if (is_kernel && width() < size)
      throw Error("a kernel between ", size, " samples cannot have ", width(), " columns");
    if (!(total_weight(first_indices(size)) > 0)) throw Error("there are no samples of positive weight to fit");
  }

  /// Reads rows on celm's threads, and calls task(first, chunk, squares) with sqrt(w) (h - centre) in each row of
  /// the chunk and |h - centre|^2 in `squares`.
  template <Scalar T, class Task>
  void visit_centred(Indices rows, const Tensor<T>& centre, const Task& task) const {
    features.visit<T>(rows, [&](Index first, Batch<T> chunk) {
      std::vector<double> squares(chunk.size);
      for (Index i = 0; i < chunk.size; ++i) {
        const Index row = rows[first + i];
        const auto root = static_cast<T>(std::sqrt(weight(row)));
        squares[i] = backend::centre<T>(chunk.sample(i), centre.values(), root, chunk.sample(i)) / weight(row);
        require_finite(squares[i], row);
      }
      task(first, chunk.matrix(), std::span<const double>{squares});
    });
  }

  /// sqrt(w) t in each row.
  template <Scalar T>
  Tensor<T> weighted_targets(Indices rows) const {
    Tensor<T> result = targets.gather<T>(rows);
    for (Index i = 0; i < result.rows() && !weights.empty(); ++i) {
      map(result.view().row(i)) *= static_cast<T>(std::sqrt(weights[rows[i]]));
    }
    return result;
  }

  static void require_finite(double square, Index row) {
    if (!std::isfinite(square))
      throw Error("the features of sample ", row, " are NaN, infinite or too large to square");
  }
};

}  // namespace celm
