#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <celm/data/picture.hpp>
#include <celm/eval/metrics.hpp>
#include <celm/models/automatic.hpp>
#include <celm/models/prediction.hpp>
#include <celm/models/scoring.hpp>
#include <celm/models/training.hpp>

namespace celm {

/// Layers that make features, and a ridge solution that turns those into one score for each class.
/// Its const members may be called from any number of threads at once. A fit that throws leaves it as it was.
class Classifier {
 public:
  /// Takes a named model, such as `ElmLrf{.filters = 16}`, or any layer.
  explicit Classifier(Architecture architecture = Auto{}) : architecture_(std::move(architecture)) {}

  /// Fits the layers and then the weights.
  FitReport fit(const Dataset& data, const FitOptions& options = {}) {
    return adopt(train_model(architecture_, data, options));
  }

  /// Learns from more samples, which may be of new classes. The first call is a fit that keeps its training state;
  /// later ones take only `lambda`, `threads`, `memory` and `progress` from the options.
  FitReport partial_fit(const Dataset& data, FitOptions options = {}) {
    options.keeps_state = true;
    return model_ ? adopt(update_model(architecture_, *model_, data, options)) : fit(data, options);
  }

  /// Drops the training state, and with it any copy of the samples.
  void forget_state() {
    if (model_) model_->state.reset();
  }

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

  /// A row for each sample and a column for each class: about 1 for the right class and 0 for the others.
  template <Scalar T = float>
  Tensor<T> scores(const Source& samples) const {
    return detail::scores_of(model(), samples).gather<T>();
  }

  /// The softmax of the scores. It is calibrated on held-out samples when the fit chose lambda or had folds.
  template <Scalar T = float>
  Tensor<T> probabilities(const Source& samples) const {
    return probability_source(samples).gather<T>();
  }

  /// The same, computed when read.
  Source probability_source(const Source& samples) const {
    return detail::scores_of(model(), samples)
        .transformed({std::ssize(classes())}, [sharpness = model().sharpness](auto in, auto out) {
          std::ranges::copy(in.values(), out.data);
          for (Index i = 0; i < out.size; ++i) softmax(out.sample(i), sharpness);
        });
  }

  /// The features that the weights are applied to.
  template <Scalar T = float>
  Tensor<T> transform(const Source& samples) const {
    return detail::in_own_precision(model(), detail::features_of(model(), samples)).gather<T>();
  }

  const std::vector<std::string>& classes() const { return model().classes; }

  /// The fitted layers, weights and all else that `save` writes.
  const TrainedModel& model() const {
    if (!model_) throw Error("the classifier has not been fitted");
    return *model_;
  }

  void save(const std::filesystem::path& path) const { model().save(path); }

  /// The registry must know every layer and filter bank in the file.
  static Classifier load(const std::filesystem::path& path, const Registry& registry = builtin_registry()) {
    return restore(TrainedModel::load(path, registry), registry);
  }
  static Classifier from_bytes(std::span<const std::byte> bytes, const Registry& registry = builtin_registry()) {
    return restore(TrainedModel::from_bytes(bytes, registry), registry);
  }

 private:
  /// With a training state, a named model can be assembled anew as its data grows.
  static Classifier restore(TrainedModel model, const Registry& registry) {
    const bool is_named =
        model.state && std::ranges::count(registry.types<Architecture>(), model.state->architecture.type) > 0;
    Classifier result{is_named ? registry.restore<Architecture>(model.state->architecture)
                               : Architecture{model.layers}};
    result.model_ = std::move(model);
    return result;
  }

  FitReport adopt(Training training) {
    model_ = std::move(training.model);
    return std::move(training.report);
  }

  template <class Result, class Decide>
  std::vector<Result> for_each_sample(const Source& samples, const Decide& decide) const {
    std::vector<Result> results(samples.size());
    detail::scores_of(model(), samples)
        .visit<double>(first_indices(samples.size()), [&](Index first, Batch<double> scores) {
          for (Index i = 0; i < scores.size; ++i) results[first + i] = decide(scores.sample(i));
        });
    return results;
  }

  Architecture architecture_;
  std::optional<TrainedModel> model_;
};

inline Evaluation evaluate(const Classifier& model, const Dataset& data) {
  return {model.classes(), model.probability_source(data.samples), data};
}

}  // namespace celm
