// How `train_model` works. Only src/models/ includes this, so that applications build quickly.

#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include <celm/core/checkpoint.hpp>
#include <celm/core/stopwatch.hpp>
#include <celm/data/cache.hpp>
#include <celm/data/duplicates.hpp>
#include <celm/eval/cross_validation.hpp>
#include <celm/layers/backbone.hpp>
#include <celm/models/scoring.hpp>
#include <celm/models/shrinking.hpp>
#include <celm/models/training.hpp>
#include <celm/models/training_checks.hpp>
#include <celm/solvers/quantised_head.hpp>

namespace celm::detail {

/// Remarks go into the report.
inline Context context_for(const FitOptions& options, FitReport& report) {
  return {.seed = options.seed,
          .precision = options.lambda == 0.0 ? Precision::float64 : options.precision,
          .memory = options.memory,
          .progress = options.progress,
          .note = [&report](const std::string& note) { report.notes.push_back(note); },
          .max_model_bytes = options.max_bytes,
          .quantises = options.quantises};
}

/// Fits the layers, and returns the rows that the solver learns from.
inline Dataset fit_layers(Layer& layers, const Dataset& data, const Context& context) {
  const std::optional<Dataset> passed_on = layers.fit(data, context.part(1));
  return passed_on ? *passed_on : data.through(layers);
}

/// The features are computed as they will be in prediction.
inline Problem problem_for(Dataset features, bool intercept, const Context& context) {
  if (context.precision != Precision::float64) features.samples = features.samples.computed_in<float>();
  return Problem::of(features, intercept);
}

inline void finish_report(FitReport& report, const Stopwatch& stopwatch) {
  report.seconds = stopwatch.seconds();
  report.threads = thread_count();
  report.isa = backend::active_isa();
  report.blas = backend::blas_description();
}

inline void keep_samples(TrainingState& state, const Dataset& data, const Context& context) {
  state.kept = PackedSamples::of(data.samples, context);
  state.labels = data.labels;
  state.weights = data.weights;
  state.groups = number_alike(data.groups);  // small numbers, which a file holds exactly
  if (data.has_targets()) state.targets = data.targets.gather<double>();
}

/// Of the options, only what shapes the model.
inline FitOptions lasting_options(FitOptions options) {
  options.threads = 0;
  options.memory = options.folds = 0;
  options.progress = {};
  options.checkpoint.clear();
  return options;
}

/// What is left to learn after a leading backbone, which never learns and is most of the work. Its output is
/// computed once, for the fit and all folds.
struct Learners {
  std::optional<Layer> backbone{};
  Layer layers = Sequential{};
  Dataset data{};

  static Learners of(const Layer& all, const Dataset& data, const Context& context) {
    Sequential rest = all.as<Sequential>() != nullptr ? *all.as<Sequential>() : Sequential{all};
    if (rest.layers.empty() || rest.layers.front().as<Backbone>() == nullptr) return {std::nullopt, all, data};
    Learners result{.backbone = rest.layers.front(), .data = data.through(rest.layers.front())};
    result.data.samples = cached(result.data.samples, first_indices(data.size()), context);
    rest.layers.erase(rest.layers.begin());
    result.layers = rest;
    return result;
  }

  Layer whole() const {
    if (!backbone) return layers;
    Sequential all = *layers.as<Sequential>();
    all.layers.insert(all.layers.begin(), *backbone);
    return all;
  }
};

struct Fitted : Training {
  Learners learners;
};

/// Nobody reads the report of a fold, so it is spared the pass that measures the residual.
enum class Purpose { model, fold };

inline Fitted fit_once(Task task, const Architecture& architecture, const Dataset& data, const FitOptions& options,
                       Checkpoint* checkpoint, Purpose purpose) {
  const Stopwatch stopwatch;
  FitReport report{.samples = data.size()};
  const Context context = context_for(options, report);

  // Layers that are assembled and fitted without a look at any sample do not depend on the data.
  const auto was_read = std::make_shared<std::atomic<bool>>(false);
  Dataset watched = data;
  watched.samples =
      data.samples.derive(data.size(), data.shape(), [was_read, samples = data.samples](Indices indices, auto out) {
        *was_read = true;
        samples.read(indices, out);
      });
  const Layer layers = architecture.assemble(watched, context.part(0));
  report.features = layers.output_shape(data.shape()).size();
  if (options.solver != Solver::op_elm)
    require_within(report.features * std::ssize(data.classes) * (options.quantises ? 1 : 4), options.max_bytes);
  Learners learners = Learners::of(layers, watched, context);
  const Dataset features = fit_layers(learners.layers, learners.data, context);
  const bool are_learned = *was_read;

  // Learned layers make their augmented rows only while they learn, so such equations could not be added to.
  const bool keeps_equations = options.keeps_state && (!are_learned || features.size() == data.size());
  Problem problem = problem_for(features, options.intercept, context);
  if (std::ssize(features.homes) == features.size()) {
    problem.team = features.team;
    problem.homes = features.homes;
  }
  problem.checkpoint = checkpoint;
  RidgeFit fit =
      fit_ridge(problem, {options.lambda, options.solver, keeps_equations, options.tuning}, context.part(2));

  TrainedModel model{.architecture = architecture.record().type,
                     .input = data.shape(),
                     .classes = data.classes,
                     .layers = learners.whole(),
                     .head = options.quantises ? quantised_head(fit.head, problem.features, context) : fit.head,
                     .lambda = fit.lambda,
                     .task = task,
                     .columns = data.columns};
  if (fit.validation && task == Task::classification) {
    model.sharpness = fit.validation->sharpness;
    model.top_scores = fit.validation->top_scores;
  }
  if (options.keeps_state) {
    model.state = {.architecture = architecture.record(),
                   .options = lasting_options(options),
                   .samples = data.size(),
                   .learned_from = are_learned ? data.size() : 0,
                   .precision = fit.precision,
                   .equations = std::move(fit.equations)};
    if (are_learned || !model.state->equations) keep_samples(*model.state, data, context);
  }
  report.lambda = fit.lambda;
  report.precision = fit.precision;
  report.solver = fit.solver;
  report.is_dual = fit.is_dual;
  report.validation = fit.validation;
  report.solve_seconds = fit.seconds;
  report.solve_bytes = fit.bytes;
  report.iterations = fit.iterations;
  finish_report(report, stopwatch);
  if (purpose == Purpose::model && options.solver != Solver::automatic && data.team.size() == 1)
    report.residual = relative_residual(problem, fit.head, fit.lambda, context);
  return {{std::move(model), std::move(report)}, std::move(learners)};
}

/// Fits the layers and the weights anew without each fold in turn. Only the architecture and lambda carry over.
inline void add_estimate(Fitted& training, const FitOptions& options, Checkpoint* checkpoint) {
  const Dataset& data = training.learners.data;
  FitOptions again = options;
  again.lambda = training.model.lambda;
  again.keeps_state = false;
  Index fold = 0;
  if (options.progress) {
    again.progress = [&](std::string_view /*stage*/, double /*done*/) {
      options.progress("cross-validation", static_cast<double>(fold) / static_cast<double>(options.folds));
    };
  }
  const CrossValidation validation{
      data, options.folds, options.seed, [&](const Dataset& fitted, const Source& held_out) {
        const TrainedModel model =
            fit_once(Task::classification, training.learners.layers, fitted, again, checkpoint, Purpose::fold)
                .model;
        ++fold;
        return scores_of(model, held_out).gather<double>();
      }};
  if (const Index left = data.size() - validation.scored_samples(); left > 0) {
    training.report.notes.push_back(
        concat("the estimate leaves out ", left, " of ", data.size(),
               " samples: they have no weight, or their class is all one group or near-duplicates of one picture"));
  }
  if (validation.scored_samples() == 0) return;
  training.report.estimate = validation.estimate();
  training.model.sharpness = validation.sharpness();
  training.model.top_scores = sorted_top_scores(validation.scores());
}

/// A model with a training state stays as its equations and its next fit need it.
inline void shrink(Training& training, const FitOptions& options) {
  if (options.keeps_state) return;
  const Context context = context_for(options, training.report);
  if (selects_nodes(options.solver)) drop_unused_channels(training.model, context);
  if (!training.model.head.rounded) fold_mixing(training.model, context);
  training.report.features = training.model.layers.output_shape(training.model.input).size();
}

/// Of all that this rank adds to the sums.
inline std::uint64_t fingerprint_of_share(const Dataset& data) {
  std::vector<Index> own = first_indices(data.size());
  std::erase_if(own, [&](Index i) { return !data.homes.empty() && data.homes[i] != data.team.rank(); });
  const Source answers = Problem::of(data).targets;
  return fingerprint(std::array{fingerprint(hash_each(data.samples.subset(own))), fingerprint(hash_each(answers)),
                                fingerprint(data.weights.to_vector())});
}

inline Training plan_and_train(Task task, const Architecture& architecture, Dataset data, FitOptions options) {
  const ThreadLimit limit{options.threads};
  require_sound(task, options);
  require_answers(task, data);
  if (task == Task::classification) require_two_classes(data);
  // A table's numbers may be known to many digits.
  if (task == Task::regression && options.precision == Precision::automatic && data.shape().rank() == 1)
    options.precision = Precision::float64;
  if (options.folds > 0) data.groups = groups_with_duplicates(data);
  if (data.team.size() > 1) options.memory = data.team.agreed_memory(options.memory);
  const auto checkpoint = options.checkpoint.empty()
                              ? nullptr
                              : std::make_unique<Checkpoint>(options.checkpoint, options.checkpoint_seconds,
                                                             fingerprint_of_share(data));
  Fitted training = fit_once(task, architecture, data, options, checkpoint.get(), Purpose::model);
  if (options.folds > 0) add_estimate(training, options, checkpoint.get());
  shrink(training, options);
  if (options.max_bytes > 0) require_within(training.model.bytes(), options.max_bytes);
  if (checkpoint) checkpoint->clear();
  return {std::move(training.model), std::move(training.report)};
}

}  // namespace celm::detail
