#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include <celm/data/join.hpp>
#include <celm/eval/confusion.hpp>

namespace celm {

/// The place of the largest value.
template <class T>
Index best_of(std::span<T> scores) {
  return std::ranges::max_element(scores) - scores.begin();
}

/// Turns scores into 1 for the largest and 0 for the others.
template <Scalar T>
void mark_best(std::span<T> scores) {
  const Index best = best_of(scores);
  std::ranges::fill(scores, 0);
  scores[best] = 1;
}

/// What became of one sample. Classes are places in `Evaluation::classes()`.
struct Outcome {
  Index truth = 0;
  Index predicted = 0;
  Index rank = 0;         ///< how many classes came before the true one; negative if the model does not know it
  double confidence = 0;  ///< the probability of the predicted class

  /// Of equal probabilities, the first comes first.
  static Outcome of(std::span<const double> probabilities, Index truth) {
    const Index best = best_of(probabilities);
    Outcome outcome{truth, best, -1, std::clamp(probabilities[best], 0.0, 1.0)};
    if (truth < std::ssize(probabilities)) {
      const double own = probabilities[truth];
      outcome.rank = std::ranges::count_if(probabilities, [&](double other) { return other > own; }) +
                     std::ranges::count(probabilities.first(truth), own);
    }
    return outcome;
  }
};

struct ClassFigures {
  std::string name;
  Index samples = 0;
  std::optional<double> precision{};  ///< missing if the class was never predicted
  std::optional<double> recall{};     ///< missing if it has no samples
};

/// The samples within one range of confidence.
struct ReliabilityBin {
  Index samples = 0;
  double confidence = 0;
  double accuracy = 0;
};

/// Predictions set against the truth. Shares are from 0 to 1.
class Evaluation {
 public:
  /// `probabilities` has a value for each class in `known`. Classes are matched by name; one that is not known
  /// counts as wrong.
  Evaluation(const std::vector<std::string>& known, const Source& probabilities, const Dataset& truth);

  Index samples() const { return std::ssize(outcomes_); }
  const std::vector<Outcome>& outcomes() const { return outcomes_; }

  /// The model's classes, then those that only the data has.
  const std::vector<std::string>& classes() const { return classes_; }
  std::vector<std::string> unknown_classes() const {
    return {classes_.begin() + confusion().cols(), classes_.end()};
  }

  /// Counts, with a row for each true class and a column for each predicted one.
  const Tensor<Index>& confusion() const { return confusion_.counts; }
  const std::vector<ClassFigures>& per_class() const { return per_class_; }

  double accuracy() const { return top_k_accuracy(1); }

  /// The share of samples whose class is among the k most probable.
  double top_k_accuracy(Index k) const {
    return share(
        std::ranges::count_if(outcomes_, [&](const Outcome& one) { return one.rank >= 0 && one.rank < k; }));
  }

  double balanced_accuracy() const { return confusion_.balanced_accuracy(); }
  double kappa() const { return confusion_.kappa(); }

  /// Equal ranges of confidence, in rising order. Empty ones are left out.
  std::vector<ReliabilityBin> reliability(Index count = 15) const {
    std::vector<ReliabilityBin> bins(count);
    for (const Outcome& one : outcomes_) {
      ReliabilityBin& bin =
          bins[std::min(static_cast<Index>(one.confidence * static_cast<double>(count)), count - 1)];
      const auto seen = static_cast<double>(++bin.samples);
      bin.confidence += (one.confidence - bin.confidence) / seen;
      bin.accuracy += ((one.rank == 0 ? 1 : 0) - bin.accuracy) / seen;
    }
    std::erase_if(bins, [](const ReliabilityBin& bin) { return bin.samples == 0; });
    return bins;
  }

  /// The expected calibration error: the mean gap between confidence and accuracy in those ranges.
  double calibration_error() const {
    double error = 0;
    for (const ReliabilityBin& bin : reliability())
      error += share(bin.samples) * std::abs(bin.confidence - bin.accuracy);
    return error;
  }

  /// The samples predicted wrongly, the most confident first.
  std::vector<Index> mistakes() const {
    std::vector<Index> wrong = first_indices(samples());
    std::erase_if(wrong, [&](Index i) { return outcomes_[i].rank == 0; });
    std::ranges::stable_sort(wrong, std::greater{}, [&](Index i) { return outcomes_[i].confidence; });
    return wrong;
  }

  /// Prints the figures and, if there are few enough classes to read them, each class's and the confusion matrix.
  friend std::ostream& operator<<(std::ostream& out, const Evaluation& result);

 private:
  double share(Index count) const { return static_cast<double>(count) / static_cast<double>(samples()); }

  std::vector<std::string> classes_;
  std::vector<Outcome> outcomes_;
  Confusion confusion_;
  std::vector<ClassFigures> per_class_;
};

/// "97.25%", or a dash.
std::string format_percent(std::optional<double> share, int decimals = 2);

}  // namespace celm
