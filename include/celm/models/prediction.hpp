#pragma once

#include <algorithm>
#include <limits>
#include <string>
#include <vector>

#include <celm/eval/calibration.hpp>
#include <celm/models/trained_model.hpp>

namespace celm {

struct PredictOptions {
  Index top = 1;  ///< how many classes to list
  /// Answer "none of these" to samples that score low for every class, so that at most this share of samples like
  /// the training data is wrongly turned away.
  double reject = 0;
};

struct Guess {
  std::string label{};
  double probability = 0;
};

/// The most probable class, which is also the first of `top`.
struct Prediction : Guess {
  bool is_rejected = false;  ///< "none of these"
  std::vector<Guess> top{};
};

namespace detail {

/// Turns a model's scores into predictions.
class Judge {
 public:
  Judge(const TrainedModel& model, const PredictOptions& options)
      : model_(model), top_(std::min(options.top, std::ssize(model.classes))) {
    if (options.top < 1) throw UsageError("top is ", options.top, " but must be at least 1");
    if (!(options.reject >= 0 && options.reject < 1))
      throw UsageError("reject is ", options.reject, " but must be from 0 to below 1");
    threshold_ = rejection_threshold(model.top_scores, options.reject);
    if (options.reject > 0 && model.top_scores.empty()) {
      throw Error(
          "the model has no held-out scores to set a rate of rejections by: train it with an automatic lambda, or "
          "with folds");
    }
    if (options.reject > 0 && std::isinf(threshold_)) {
      throw UsageError("reject is ", options.reject, ", but the model's ", model.top_scores.size(),
                       " held-out scores can set no rate below 1/", model.top_scores.size() + 1);
    }
  }

  /// Overwrites the scores.
  Prediction operator()(std::span<double> scores) const {
    std::vector<Index> order = first_indices(std::ssize(scores));
    std::ranges::partial_sort(order, order.begin() + top_, {}, [&](Index k) { return std::pair{-scores[k], k}; });
    const bool is_rejected = scores[order.front()] < threshold_;
    softmax(scores, model_.sharpness);
    std::vector<Guess> top;
    for (const Index k : Indices{order}.first(top_)) top.push_back({model_.classes[k], scores[k]});
    return {top.front(), is_rejected, top};
  }

 private:
  const TrainedModel& model_;
  Index top_;
  double threshold_;
};

}  // namespace detail
}  // namespace celm
