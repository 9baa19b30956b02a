#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include <celm/backend/operations.hpp>
#include <celm/core/eigen.hpp>
#include <celm/core/team.hpp>
#include <celm/data/dataset.hpp>
#include <celm/data/source.hpp>

namespace celm {

class Checkpoint;

/// Minimise sum_i w_i |h_i B + b - t_i|^2 + lambda |B|^2, over the weights B and perhaps the intercept b.
struct Problem {
  Source features;
  Source targets;
  bool intercept = true;
  PerSample<double> weights{};  ///< empty for all ones
  PerSample<Index> groups{};    ///< as in `Dataset`
  PerSample<Index> labels{};    ///< of a classification, whose targets are one-hot; otherwise empty
  /// Whether feature j is a kernel between the row and row j. The penalty is then lambda tr(B^T K B), which makes
  /// this kernel ridge regression.
  bool is_kernel = false;
  // The primal form of Cholesky shares its sums among a team, by the rank that holds each row, and keeps
  // checkpoints.
  Team team{};
  PerSample<int> homes{};
  Checkpoint* checkpoint = nullptr;

  static Problem classification(const Dataset& data, bool intercept = true) {
    const auto one_hot = [labels = data.labels](Indices indices, auto out) {
      std::ranges::fill(out.values(), 0);
      for (Index i = 0; i < out.size; ++i) out.sample(i)[labels[indices[i]]] = 1;
    };
    const Source targets{data.size(), {std::ssize(data.classes)}, one_hot};
    return {data.samples, targets, intercept, data.weights, data.groups, data.labels, data.is_kernel};
  }

  /// A regression if the data has targets, and otherwise a classification.
  static Problem of(const Dataset& data, bool intercept = true) {
    if (!data.has_targets()) return classification(data, intercept);
    return {data.samples, data.targets, intercept, data.weights, data.groups, {}, data.is_kernel};
  }

  /// Those rows alone. Any kernel's columns become plain features.
  Problem subset(Indices rows) const {
    const std::vector<Index> chosen{std::from_range, rows};
    return {features.subset(chosen), targets.subset(chosen), intercept,
            pick(weights, rows),     pick(groups, rows),     pick(labels, rows)};
  }

  bool needs_sums() const { return team.size() > 1 || checkpoint != nullptr; }
  Index width() const { return features.shape().size(); }
  Index outputs() const { return targets.shape().size(); }
  double weight(Index row) const { return weights.empty() ? 1 : weights[row]; }

  Index group(Index row) const { return groups.empty() ? row : groups[row]; }
  double total_weight(Indices rows) const {
    double total = 0;
    for (const Index row : rows) total += weight(row);
    return total;
  }

  /// Of the features or of the targets, as one row.
  Tensor<double> weighted_mean(const Source& values, Indices rows) const {
    constexpr Index block_rows = 512;
    Tensor<double> total(1, values.shape().size());
    for (Index first = 0; first < std::ssize(rows); first += block_rows) {
      const auto block = values.gather<double>(rows.subspan(first, std::min(block_rows, std::ssize(rows) - first)));
      for (Index i = 0; i < block.rows(); ++i)
        map(total.values()) += weight(rows[first + i]) * map(block.view().row(i));
    }
    map(total) /= total_weight(rows);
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
    for (const Index label : labels) {
      if (label < 0 || label >= outputs()) throw Error("there is no class ", label, " among ", outputs());
    }
    if (is_kernel && width() < size)
      throw Error("a kernel between ", size, " samples cannot have ", width(), " columns");
    if (size == 0 || (!weights.empty() && !(std::accumulate(weights.begin(), weights.end(), 0.0) > 0)))
      throw Error("there are no samples of positive weight to fit");
  }

  /// Reads rows on celm's threads, and calls task(first, chunk, squares) with sqrt(w) (h - centre) in each row of
  /// the chunk and |h - centre|^2 in `squares`.
  template <Scalar T, class Task>
  void visit_centred(Indices rows, const Tensor<T>& centre, const Task& task) const {
    features.visit<T>(rows, [&](Index first, Batch<T> chunk) {
      const std::vector<double> squares = centre_rows(rows.subspan(first), centre, chunk.matrix());
      task(first, chunk.matrix(), std::span<const double>{squares});
    });
  }

  /// sqrt(w) (h - centre) in each row.
  template <Scalar T>
  Tensor<T> gather_centred(Indices rows, const Tensor<T>& centre) const {
    Tensor<T> values = features.gather<T>(rows);
    centre_rows(rows, centre, values.view());
    return values;
  }

  /// Turns the rows' features into sqrt(w) (h - centre), and returns each |h - centre|^2.
  template <Scalar T>
  std::vector<double> centre_rows(Indices rows, const Tensor<T>& centre, MatrixView<T> values) const {
    std::vector<double> squares(values.rows);
    for (Index i = 0; i < values.rows; ++i) {
      const auto root = static_cast<T>(std::sqrt(weight(rows[i])));
      squares[i] = backend::centre<T>(values.row(i), centre.values(), root, values.row(i)) / weight(rows[i]);
      require_finite(squares[i], rows[i]);
    }
    return squares;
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
