#pragma once

#include <celm/eval/target_metrics.hpp>
#include <celm/models/model.hpp>

namespace celm {

/// Gives each sample any number of classes. It learns from `Dataset::tagged`, or from targets of 0 and 1.
class MultiLabelClassifier : public ModelFor<MultiLabelClassifier, Task::multi_label> {
 public:
  using ModelFor::ModelFor;

  /// The names of each sample's classes: those that score above the threshold.
  std::vector<std::vector<std::string>> predict(const Source& samples,
                                                double threshold = TagCounts::usual_threshold) const {
    return for_each_sample<std::vector<std::string>>(samples, [&](std::span<double> scores) {
      std::vector<std::string> names;
      for (std::size_t k = 0; k < scores.size(); ++k) {
        if (scores[k] > threshold) names.push_back(classes()[k]);
      }
      return names;
    });
  }
};

inline TagCounts evaluate(const MultiLabelClassifier& model, const Dataset& data,
                          double threshold = TagCounts::usual_threshold) {
  return TagCounts::of(model.classes(), model.scores<double>(data.samples), data, threshold);
}

}  // namespace celm
