#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <celm/core/stopwatch.hpp>
#include <celm/eval/calibration.hpp>
#include <celm/eval/metrics.hpp>
#include <celm/layers/sequential.hpp>
#include <celm/models/architecture.hpp>
#include <celm/models/automatic.hpp>
#include <celm/models/fit.hpp>
#include <celm/models/trained_model.hpp>

namespace celm {

/// Layers that make features, and a ridge solution that turns those into one score for each class.
/// Its const members may be called from any number of threads at once.
class Classifier {
 public:
  /// Takes a named model, such as `ElmLrf{.filters = 16}`, or any layer.
  explicit Classifier(Architecture architecture = Auto{}) : architecture_(std::move(architecture)) {}

  /// Fits the layers and then the weights. If it throws, the classifier is as it was.
  FitReport fit(const Dataset& data, const FitOptions& options = {}) {
    const Stopwatch stopwatch;
    const ThreadLimit limit{options.threads};
    const RidgeOptions ridge{options.lambda, options.solver};
    ridge.validate();
    require_two_classes(data);

    std::vector<std::string> notes;
    const bool in_double = options.precision == Precision::float64 || options.lambda == 0.0;
    const Context context{options.seed, in_double ? Precision::float64 : options.precision, options.memory,
                          options.progress, [&](const std::string& note) { notes.push_back(note); }};
    Layer layers = architecture_.assemble(data, context.part(0));
    const std::optional<Dataset> passed_on = layers.fit(data, context.part(1));
    Dataset features = passed_on ? *passed_on : data.through(layers);
    if (!in_double) features.samples = features.samples.computed_in<float>();  // as they will be in prediction
    const RidgeFit fit = fit_ridge(Problem::classification(features, options.intercept), ridge, context.part(2));

    model_ = TrainedModel{.architecture = architecture_.record().type,
                          .input = data.shape(),
                          .classes = data.classes,
                          .layers = layers,
                          .head = fit.head,
                          .lambda = fit.lambda};
    if (fit.validation) model_->sharpness = fit.validation->sharpness;
    return {data.size(),
            features.shape().size(),
            fit.lambda,
            fit.precision,
            fit.solver,
            fit.is_dual,
            fit.validation,
            stopwatch.seconds(),
            thread_count(),
            backend::active_isa(),
            backend::blas_description(),
            std::move(notes)};
  }

  /// Each sample's class, as a place in `classes()`.
  std::vector<Index> predict(const Source& samples) const {
    std::vector<Index> labels(samples.size());
    scorer(samples).visit<double>(first_indices(samples.size()), [&](Index first, Batch<double> scores) {
      for (Index i = 0; i < scores.size; ++i) labels[first + i] = best_of(scores.sample(i));
    });
    return labels;
  }

  /// A row for each sample and a column for each class: about 1 for the right class and 0 for the others.
  template <Scalar T = float>
  Tensor<T> scores(const Source& samples) const {
    return scorer(samples).gather<T>();
  }

  /// The softmax of the scores. It is calibrated on held-out samples when the fit chose lambda.
  template <Scalar T = float>
  Tensor<T> probabilities(const Source& samples) const {
    Tensor<T> result = scores<T>(samples);
    for (Index i = 0; i < result.rows(); ++i) softmax(result.view().row(i), model().sharpness);
    return result;
  }

  /// The features that the weights are applied to.
  template <Scalar T = float>
  Tensor<T> transform(const Source& samples) const {
    return in_own_precision(features(samples)).gather<T>();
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
    TrainedModel model = TrainedModel::load(path, registry);
    Classifier result{model.layers};
    result.model_ = std::move(model);
    return result;
  }

 private:
  static void require_two_classes(const Dataset& data) {
    data.validate();
    if (data.empty()) throw Error("there are no training samples");
    if (std::ranges::count(data.labels, data.labels.front()) == data.size()) {
      throw Error("all training samples are of class '", data.classes[data.labels.front()],
                  "': at least two classes are needed");
    }
    if (std::set<std::string_view>(data.classes.begin(), data.classes.end()).size() < data.classes.size()) {
      throw Error("two classes have the same name");
    }
  }

  Source features(const Source& samples) const {
    if (samples.shape() != model().input)
      throw Error("the model takes samples of ", model().input, ", not ", samples.shape());
    return samples.through(model().layers);
  }

  Source in_own_precision(const Source& output) const {
    return model().head.weights.is_double() ? output.computed_in<double>() : output.computed_in<float>();
  }

  Source scorer(const Source& samples) const {
    const Source scores = in_own_precision(features(samples).through(model().head));
    return scores.derive(scores.size(), scores.shape(), [scores](Indices indices, auto out) {
      scores.read(indices, out);
      for (Index i = 0; i < out.size; ++i) Problem::require_finite(map(out.sample(i)).sum(), indices[i]);
    });
  }

  Architecture architecture_;
  std::optional<TrainedModel> model_;
};

}  // namespace celm
