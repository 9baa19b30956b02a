#pragma once

#include <numeric>
#include <optional>

#include <celm/core/tensor.hpp>

namespace celm {

/// Counts, with a row for each true class and a column for each predicted one. There may be more rows than
/// columns, for classes that the model does not know.
struct Confusion {
  Tensor<Index> counts;

  Index samples() const { return std::reduce(counts.data(), counts.data() + counts.size()); }
  Index samples_of(Index k) const { return std::reduce(&counts(k, 0), &counts(k, 0) + counts.cols()); }
  Index predictions_of(Index k) const {
    Index total = 0;
    for (Index row = 0; row < counts.rows() && k < counts.cols(); ++row) total += counts(row, k);
    return total;
  }

  // These are missing where they would divide by zero.
  std::optional<double> precision(Index k) const { return ratio(right(k), predictions_of(k)); }
  std::optional<double> recall(Index k) const { return ratio(right(k), samples_of(k)); }
  /// Intersection over union.
  std::optional<double> iou(Index k) const { return ratio(right(k), samples_of(k) + predictions_of(k) - right(k)); }

  /// Remote sensing calls this OA.
  double accuracy() const {
    Index total = 0;
    for (Index k = 0; k < counts.cols(); ++k) total += right(k);
    return ratio(total, samples()).value_or(0);
  }

  /// The mean recall, or AA.
  double balanced_accuracy() const { return mean_of(&Confusion::recall); }
  double mean_iou() const { return mean_of(&Confusion::iou); }

  /// Cohen's kappa: (accuracy - chance) / (1 - chance), where chance is the accuracy of the same predictions
  /// shuffled.
  double kappa() const {
    const Index all = samples();
    double chance = 0;
    for (Index k = 0; k < counts.cols(); ++k)
      chance += ratio(samples_of(k), all).value_or(0) * ratio(predictions_of(k), all).value_or(0);
    return chance < 1 ? (accuracy() - chance) / (1 - chance) : 1;
  }

 private:
  Index right(Index k) const { return k < counts.cols() ? counts(k, k) : 0; }

  static std::optional<double> ratio(Index part, Index whole) {
    return whole > 0 ? std::optional{static_cast<double>(part) / static_cast<double>(whole)} : std::nullopt;
  }

  double mean_of(std::optional<double> (Confusion::*figure)(Index) const) const {
    double total = 0;
    double classes = 0;
    for (Index k = 0; k < counts.rows(); ++k) {
      const std::optional<double> one = (this->*figure)(k);
      total += one.value_or(0);
      classes += one ? 1 : 0;
    }
    return total / std::max(classes, 1.0);
  }
};

}  // namespace celm
