// How `update_model` works. Only src/models/ includes this.

#pragma once

#include <celm/data/join.hpp>
#include <celm/models/training_plan.hpp>

namespace celm::detail {

/// Learned layers learn again when there is a new class, or a quarter more samples than they have seen. So the work
/// of all updates together grows only in proportion to the samples.
inline bool can_add_rows(const TrainingState& state, bool has_new_classes, Index samples) {
  if (!state.equations) return false;
  return state.learned_from == 0 || (!has_new_classes && 4 * samples < 5 * state.learned_from);
}

/// `more` is labelled by the model's classes, followed by any new ones.
inline Training add_rows(TrainedModel model, const Dataset& more, const std::optional<Dataset>& all,
                         const FitOptions& options) {
  const Stopwatch stopwatch;
  TrainingState& state = *model.state;
  state.samples += more.size();
  FitReport report{.samples = state.samples,
                   .features = state.equations->width(),
                   .lambda = options.lambda.value_or(model.lambda),
                   .notes = {concat("added ", more.size(), " samples to the equations, and kept the layers")}};
  const Context context = context_for(options, report);

  Layer fixed = model.layers;  // fitting them again changes nothing, and makes any augmented rows
  const Dataset features = state.learned_from == 0 ? fit_layers(fixed, more, context) : more.through(model.layers);
  state.equations = state.equations->merged(
      sum_equations(problem_for(features, options.intercept, context), state.precision, context));
  model.head = state.equations->solve(report.lambda, context);
  model.classes = more.classes;
  model.lambda = report.lambda;
  state.options.lambda = options.lambda;
  if (all) keep_samples(state, *all, context);
  finish_report(report, stopwatch);
  return {std::move(model), std::move(report)};
}

inline Training plan_and_update(const Architecture& architecture, const TrainedModel& model, const Dataset& data,
                                const FitOptions& given) {
  if (!model.state)
    throw Error(
        "the model has no training state: it must be trained with --keep-state, or FitOptions::keeps_state");
  if (data.empty()) throw Error("there are no new samples");
  if (data.shape() != model.input) throw Error("the model takes samples of ", model.input, ", not ", data.shape());
  RidgeOptions{given.lambda}.validate();
  const ThreadLimit limit{given.threads};
  const TrainingState& state = *model.state;
  FitOptions options = state.options;
  if (given.lambda) options.lambda = given.lambda;
  options.memory = given.memory;
  options.progress = given.progress;

  const Dataset more = with_classes_after(model.classes, data);
  more.validate();
  std::optional<Dataset> all;
  if (state.kept)
    all = concatenate({state.kept->source(), state.labels, model.classes, state.weights, state.groups}, more);
  if (can_add_rows(state, more.classes.size() > model.classes.size(), state.samples + more.size())) {
    Training training = add_rows(model, more, all, options);
    if (options.max_bytes > 0) require_within(training.model.bytes(), options.max_bytes);
    return training;
  }
  if (!all) throw Error("the training state lacks its samples");
  if (!all->groups.empty()) all->groups = groups_with_duplicates(*all);  // groups may span the old and the new
  Training training = plan_and_train(architecture, *all, options);
  training.report.notes.push_back(
      concat("fitted again on the ", state.samples, " kept samples and the ", more.size(), " new ones"));
  return training;
}

}  // namespace celm::detail
