#pragma once

#include <celm/models/automatic.hpp>
#include <celm/models/scoring.hpp>
#include <celm/models/training.hpp>

namespace celm {

/// Layers that make features, and a ridge solution that turns those into outputs: what `Classifier`, `Regressor`
/// and `MultiLabelClassifier` share. Its const members may be called from any number of threads at once. A fit that
/// throws leaves it as it was.
class Model {
 public:
  Model(Task task, Architecture architecture) : task_(task), architecture_(std::move(architecture)) {}

  /// With a training state, a named model can be assembled anew as its data grows.
  explicit Model(TrainedModel trained, const Registry& registry = builtin_registry())
      : Model(trained.task, trained.layers) {
    if (trained.state && std::ranges::contains(registry.types<Architecture>(), trained.state->architecture.type))
      architecture_ = registry.restore<Architecture>(trained.state->architecture);
    model_ = std::move(trained);
  }

  /// Fits the layers and then the weights.
  FitReport fit(const Dataset& data, const FitOptions& options = {}) {
    return adopt(train_model(task_, architecture_, data, options));
  }

  /// Learns from more samples, which may be of new classes. The first call is a fit that keeps its training state.
  /// Later ones, like `remove` and `merge`, take only `lambda`, `threads`, `memory` and `progress` from the
  /// options.
  FitReport partial_fit(const Dataset& data, const FitOptions& options = {}) {
    if (model_) return adopt(add_samples(architecture_, *model_, data, options));
    FitOptions first = options;
    first.keeps_state = true;
    return fit(data, first);
  }

  /// Becomes the fit without these samples, which it must have learned, with these labels and weights.
  FitReport remove(const Dataset& data, const FitOptions& options = {}) {
    return adopt(remove_samples(architecture_, model(), data, options));
  }

  /// Becomes the fit of both models' samples. Both need their training states.
  FitReport merge(const Model& other, const FitOptions& options = {}) {
    return adopt(merge_models(architecture_, model(), other.model(), options));
  }

  /// Drops the training state, and with it any copy of the samples.
  void forget_state() {
    if (model_) model_->state.reset();
  }

  /// A row of outputs for each sample. Those of classes are about 1 for the right ones and 0 for the others.
  template <Scalar T = float>
  Tensor<T> scores(const Source& samples) const {
    return score_source(samples).gather<T>();
  }

  /// The features that the weights are applied to.
  template <Scalar T = float>
  Tensor<T> transform(const Source& samples) const {
    return feature_source(samples).gather<T>();
  }

  /// The same two, computed when read.
  Source score_source(const Source& samples) const { return detail::scores_of(model(), samples); }
  Source feature_source(const Source& samples) const {
    return detail::in_own_precision(model(), detail::features_of(model(), samples));
  }

  Task task() const { return task_; }

  /// The outputs' names.
  const std::vector<std::string>& classes() const { return model().classes; }

  /// The fitted layers, weights and all else that `save` writes.
  const TrainedModel& model() const {
    if (!model_) throw Error("the model has not been fitted");
    return *model_;
  }

  void save(const std::filesystem::path& path) const { model().save(path); }

 protected:
  template <class Result, class Decide>
  std::vector<Result> for_each_sample(const Source& samples, const Decide& decide) const {
    std::vector<Result> results(samples.size());
    score_source(samples).visit<double>(first_indices(samples.size()), [&](Index first, Batch<double> scores) {
      for (Index i = 0; i < scores.size; ++i) results[first + i] = decide(scores.sample(i));
    });
    return results;
  }

 private:
  FitReport adopt(Training training) {
    model_ = std::move(training.model);
    return std::move(training.report);
  }

  Task task_;
  Architecture architecture_;
  std::optional<TrainedModel> model_;
};

/// How the class `Derived`, which is for one task, is made and loaded.
template <class Derived, Task Kind>
class ModelFor : public Model {
 public:
  ModelFor() : ModelFor(Auto{}) {}

  /// Takes a named model, such as `ElmLrf{.filters = 16}`, or any layer.
  explicit ModelFor(Architecture architecture) : Model(Kind, std::move(architecture)) {}

  explicit ModelFor(TrainedModel trained, const Registry& registry = builtin_registry())
      : Model(std::move(trained), registry) {
    model().require_task(Kind);
  }

  /// The registry must know every layer and filter bank in the file.
  static Derived load(const std::filesystem::path& path, const Registry& registry = builtin_registry()) {
    return Derived{TrainedModel::load(path, registry), registry.beside(path)};
  }

  static Derived from_bytes(std::span<const std::byte> bytes, const Registry& registry = builtin_registry()) {
    return Derived{TrainedModel::from_bytes(bytes, registry), registry};
  }
};

}  // namespace celm
