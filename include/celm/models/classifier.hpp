#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <celm/data/picture.hpp>
#include <celm/eval/metrics.hpp>
#include <celm/models/model.hpp>
#include <celm/models/prediction.hpp>

namespace celm {

/// Gives each sample one class. `Model` has the members that fit, update and save it.
class Classifier : public ModelFor<Classifier, Task::classification> {
 public:
  using ModelFor::ModelFor;

  /// Each sample's class, as a place in `classes()`.
  std::vector<Index> predict(const Source& samples) const {
    return for_each_sample<Index>(samples, [](std::span<double> scores) { return best_of(scores); });
  }

  /// Each sample's most probable classes, by name.
  std::vector<Prediction> classify(const Source& samples, const PredictOptions& options = {}) const {
    return for_each_sample<Prediction>(samples, detail::Judge{model(), options});
  }
  Prediction classify(const Picture& picture, const PredictOptions& options = {}) const {
    return classify(borrow_pictures({picture}, model().input), options).front();
  }

  /// The softmax of the scores. It is calibrated on held-out samples when the fit chose lambda or had folds.
  template <Scalar T = float>
  Tensor<T> probabilities(const Source& samples) const {
    return probability_source(samples).gather<T>();
  }

  /// The same, computed when read.
  Source probability_source(const Source& samples) const {
    return score_source(samples).transformed({std::ssize(classes())},
                                             [sharpness = model().sharpness](auto in, auto out) {
                                               std::ranges::copy(in.values(), out.data);
                                               for (Index i = 0; i < out.size; ++i)
                                                 softmax(out.sample(i), sharpness);
                                             });
  }
};

inline Evaluation evaluate(const Classifier& model, const Dataset& data) {
  return {model.classes(), model.probability_source(data.samples), data};
}

}  // namespace celm
