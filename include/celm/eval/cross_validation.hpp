#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <celm/core/random.hpp>
#include <celm/core/stopwatch.hpp>
#include <celm/eval/calibration.hpp>
#include <celm/eval/estimate.hpp>
#include <celm/eval/metrics.hpp>

namespace celm {

/// Each sample's fold. Groups stay whole: the largest first, each goes to the fold with the least of its class. A
/// group that holds all of some class gets -1, as do samples of no weight. Those are always fitted and never
/// scored.
inline std::vector<Index> assign_folds(const Dataset& data, Index folds, std::uint64_t seed) {
  std::map<Index, std::vector<Index>> by_group;
  for (Index i = 0; i < data.size(); ++i) {
    if (data.weight(i) > 0) by_group[data.group(i)].push_back(i);
  }
  std::vector<std::vector<Index>> groups;
  Tensor<Index> held(std::ssize(data.classes), folds);
  std::vector<Index> class_sizes(data.classes.size());
  for (auto& entry : by_group) {
    for (const Index i : entry.second) ++class_sizes[data.labels[i]];
    groups.push_back(std::move(entry.second));
  }
  std::ranges::sort(groups, {}, [&](const std::vector<Index>& group) {
    return std::pair{-std::ssize(group), Random::derive(seed, group.front())};
  });

  std::vector<Index> result(data.size(), -1);
  std::vector<Index> fold_sizes(folds);
  const std::vector<Index> choices = first_indices(folds);
  for (const std::vector<Index>& group : groups) {
    std::map<Index, Index> counts;
    for (const Index i : group) ++counts[data.labels[i]];
    if (std::ranges::any_of(counts, [&](const auto& entry) { return entry.second == class_sizes[entry.first]; }))
      continue;
    const Index fold = std::ranges::min(choices, {}, [&](Index f) {
      Index crowding = 0;
      for (const auto& [label, count] : counts) crowding += count * held(label, f);
      return std::pair{crowding, fold_sizes[f]};
    });
    for (const auto& [label, count] : counts) held(label, fold) += count;
    for (const Index i : group) result[i] = fold;
    fold_sizes[fold] += std::ssize(group);
  }
  return result;
}

/// Wilson's 95% interval for a share that was seen in that many independent trials.
inline std::pair<double, double> wilson_interval(double share, double trials) {
  const double k = 1.96 * 1.96 / trials;
  const double reach = std::sqrt(k * share * (1 - share) + k * k / 4);
  return {std::clamp((share + k / 2 - reach) / (1 + k), 0.0, share),
          std::clamp((share + k / 2 + reach) / (1 + k), share, 1.0)};
}

/// Every sample's scores, each from a model that was fitted without its fold.
class CrossValidation {
 public:
  /// Fits a model on the data set, and returns its scores for the samples.
  using Scorer = std::function<Tensor<double>(const Dataset& fitted, const Source& held_out)>;

  CrossValidation(const Dataset& data, Index folds, std::uint64_t seed, const Scorer& scorer)
      : scores_(data.size(), std::ssize(data.classes)) {
    const Stopwatch stopwatch;
    const std::vector<Index> places = assign_folds(data, folds, seed);
    for (Index fold = 0; fold < folds; ++fold) {
      std::vector<Index> fitted;
      std::vector<Index> held_out;
      for (Index i = 0; i < data.size(); ++i) (places[i] == fold ? held_out : fitted).push_back(i);
      if (held_out.empty() || fitted.empty()) continue;
      copy(scorer(data.subset(fitted), data.samples.subset(held_out)).view(),
           scores_.view().row_range(std::ssize(order_), std::ssize(held_out)));
      order_.append_range(held_out);
      ++folds_;
    }
    scored_ = data.subset(order_);
    if (!order_.empty())
      sharpness_ = calibrate(scores(), scored_.labels.to_vector(), std::vector<double>(order_.size(), 1)).sharpness;
    seconds_ = stopwatch.seconds();
  }

  Index scored_samples() const { return scored_.size(); }
  MatrixView<const double> scores() const { return scores_.view().row_range(0, scored_.size()); }
  double sharpness() const { return sharpness_; }

  /// Needs some scored samples. The interval takes each group as one trial: there are (sum of sizes)^2 / (sum of
  /// squared sizes).
  Estimate estimate() const {
    auto probabilities = Tensor<double>::from(scores());
    for (Index i = 0; i < probabilities.rows(); ++i) softmax(probabilities.view().row(i), sharpness_);
    const Evaluation evaluation{scored_.classes, std::move(probabilities), scored_};

    std::map<Index, double> sizes;
    for (Index i = 0; i < scored_.size(); ++i) ++sizes[scored_.group(i)];
    double squares = 0;
    for (const auto& entry : sizes) squares += entry.second * entry.second;
    const auto [low, high] = wilson_interval(evaluation.accuracy(), std::pow(scored_.size(), 2) / squares);

    Estimate result{evaluation.accuracy(), low, high, folds_, scored_.size(), std::ssize(sizes), {}, seconds_};
    for (const Index i : evaluation.mistakes()) {
      const Outcome& outcome = evaluation.outcomes()[i];
      if (outcome.confidence < 0.5) break;
      result.suspects.push_back({order_[i], scored_.name_of(i), scored_.classes[outcome.truth],
                                 scored_.classes[outcome.predicted], outcome.confidence});
    }
    return result;
  }

 private:
  Tensor<double> scores_;
  std::vector<Index> order_;  // of the rows of `scores_`
  Dataset scored_;
  Index folds_ = 0;
  double sharpness_ = 1;
  double seconds_ = 0;
};

}  // namespace celm
