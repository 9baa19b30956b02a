// How a model goes on from its training state. Only src/models/ includes this.

#pragma once

#include <celm/data/join.hpp>
#include <celm/models/training_plan.hpp>

namespace celm::detail {

inline bool are_same(const Record& a, const Record& b) {
  const auto same_setting = [](const Setting& x, const Setting& y) { return x.value == y.value; };
  const auto same_state = [](const auto& x, const auto& y) {
    return std::ranges::equal(x.second.template as<double>().values(), y.second.template as<double>().values());
  };
  const auto same_parts = [](const auto& x, const auto& y) {
    return std::ranges::equal(x.second, y.second, are_same);
  };
  return a.type == b.type && std::ranges::equal(a.settings, b.settings, same_setting) &&
         std::ranges::equal(a.state, b.state, same_state) && std::ranges::equal(a.parts, b.parts, same_parts);
}

/// The samples of `all` that are left when each of `some` takes away one with the same values and answer.
inline Dataset without(const Dataset& all, const Dataset& some) {
  const auto keys_of = [](const Dataset& data) {
    std::vector<std::size_t> keys = hash_each(data.samples);
    const std::vector<std::size_t> answers = data.has_targets()
                                                 ? hash_each(data.targets)
                                                 : std::vector<std::size_t>(data.labels.begin(), data.labels.end());
    std::ranges::transform(keys, answers, keys.begin(), Random::derive);
    return keys;
  };
  std::multimap<std::size_t, Index> left;
  for (const std::size_t key : keys_of(all)) left.emplace(key, std::ssize(left));
  for (Index i = 0; const std::size_t key : keys_of(some)) {
    const auto found = left.find(key);
    if (found == left.end()) throw Error(some.name_of(i), " is not among the model's samples, with that label");
    left.erase(found);
    ++i;
  }
  std::vector<Index> rows;
  for (const auto& entry : left) rows.push_back(entry.second);
  std::ranges::sort(rows);
  std::vector<std::string> classes = all.classes;  // a class that has no samples left goes too
  const Dataset rest = all.subset(rows);
  for (Index k = std::ssize(classes) - 1; k >= 0 && !all.has_targets(); --k) {
    if (!std::ranges::contains(rest.labels, k)) classes.erase(classes.begin() + k);
  }
  return with_classes_after(classes, rest);
}

class Update {
 public:
  Update(const Architecture& architecture, TrainedModel model, const FitOptions& given)
      : architecture_(architecture),
        model_(std::move(model)),
        state_(state_of(model_)),
        limit_(given.threads),
        options_(state_.options) {
    RidgeOptions{given.lambda}.validate();
    if (given.lambda) options_.lambda = state_.options.lambda = given.lambda;
    options_.memory = given.memory;
    options_.progress = given.progress;
    context_ = context_for(options_, report_);
  }

  Training add(const Dataset& data) && {
    const Dataset more = matched(data);
    std::optional<Dataset> all;
    if (state_.kept) all = concatenate(state_.kept_data(model_.classes), more);
    if (!can_add_rows(more)) {
      if (!all) throw Error("the training state lacks its samples");
      if (!all->groups.empty()) all->groups = groups_with_duplicates(*all);  // groups may span the old and the new
      return refit(*all, concat("the ", state_.samples, " kept samples and the ", more.size(), " new ones"));
    }
    const Problem problem = rows_of(more);
    if (all) keep_samples(state_, *all, context_);
    context_.remark("added ", more.size(), " samples to the equations, and kept the layers");
    model_.classes = more.classes;
    return solve(state_.equations->merged(sum_equations(problem, state_.precision, context_)), more.size(),
                 problem.features);
  }

  Training remove(const Dataset& data) && {
    const Dataset some = matched(data);
    if (some.classes.size() > model_.classes.size())
      throw Error("the model has no class '", some.classes.back(), "'");
    if (state_.kept) return refit(without(state_.kept_data(model_.classes), some), "the samples that are left");
    if (!state_.equations || state_.precision != Precision::float64)
      throw Error("samples can be taken out of the equations only if the model was trained in float64");
    const Problem problem = rows_of(some);
    const auto first_of = [](const Source& rows) { return hash_each(rows.subset({0})); };
    const Problem plain = problem_for(some.through(model_.layers), options_.intercept, context_);
    if (problem.features.size() != some.size() || first_of(problem.features) != first_of(plain.features))
      throw Error("the layers train on random variants of the samples, which cannot be taken out of the equations");
    context_.remark("took ", some.size(), " samples out of the equations");
    return solve(state_.equations->without(sum_equations(problem, Precision::float64, context_)), -some.size(),
                 problem.features);
  }

  Training merge(TrainedModel other) && {
    const TrainingState& more = state_of(other);
    if (other.task != model_.task)
      throw Error("a model for ", name_of(other.task), " cannot join one for ", name_of(model_.task));
    if (!other.columns.empty() && !model_.columns.empty() && other.columns != model_.columns)
      throw Error("the models read different columns");
    if (more.kept) return std::move(*this).add(more.kept_data(other.classes));
    if (other.input != model_.input || !are_same(other.layers.record(), model_.layers.record()) ||
        more.options.intercept != options_.intercept)
      throw Error(
          "equations can be merged only if both models have the same layers, seed, precision and intercept");
    if (state_.kept) return Update{architecture_, other, options_}.add(state_.kept_data(model_.classes));
    if (!state_.equations || !more.equations) throw Error("the training state lacks its equations");
    if (model_.task != Task::classification && other.classes != model_.classes)
      throw Error("the models have different targets");

    std::vector<Index> places;
    for (const std::string& name : other.classes) {
      places.push_back(std::ranges::find(model_.classes, name) - model_.classes.begin());
      if (places.back() == std::ssize(model_.classes)) model_.classes.push_back(name);
    }
    state_.precision = std::min(state_.precision, more.precision);
    context_.remark("merged the equations of ", more.samples, " samples");
    return solve(state_.equations->merged(more.equations->with_outputs(places, std::ssize(model_.classes))),
                 more.samples, {});
  }

 private:
  static TrainingState& state_of(TrainedModel& model) {
    if (!model.state)
      throw Error(
          "the model has no training state: it must be trained with --keep-state, or FitOptions::keeps_state");
    return *model.state;
  }

  /// Labelled by the model's classes, followed by any new ones.
  Dataset matched(const Dataset& data) const {
    require_answers(model_.task, data);
    require_input(model_, data.samples);
    Dataset result = with_classes_after(model_.classes, data);
    result.validate();
    return result;
  }

  /// Learned layers learn again when there is a new class, or a quarter more samples than they have seen. So the
  /// work of all updates together grows only in proportion to the samples.
  bool can_add_rows(const Dataset& more) const {
    if (!state_.equations) return false;
    return state_.learned_from == 0 ||
           (more.classes == model_.classes && 4 * (state_.samples + more.size()) < 5 * state_.learned_from);
  }

  Problem rows_of(const Dataset& data) const {
    Layer fixed = model_.layers;  // fitting them again changes nothing, and makes any augmented rows
    return problem_for(state_.learned_from == 0 ? fit_layers(fixed, data, context_) : data.through(model_.layers),
                       options_.intercept, context_);
  }

  Training refit(const Dataset& all, std::string_view what) const {
    Training training = plan_and_train(model_.task, architecture_, all, options_);
    training.model.columns = model_.columns;
    training.report.notes.push_back(concat("fitted again on ", what));
    return training;
  }

  /// The head can be quantised only with some `features` to go by.
  Training solve(NormalEquations equations, Index added, const Source& features) {
    model_.lambda = report_.lambda = options_.lambda.value_or(model_.lambda);
    model_.head = equations.solve(model_.lambda, context_);
    if (options_.quantises && features.size() > 0) model_.head = quantised_head(model_.head, features, context_);
    report_.samples = state_.samples += added;
    report_.features = equations.width();
    state_.equations = std::move(equations);
    if (options_.max_bytes > 0) require_within(model_.bytes(), options_.max_bytes);
    finish_report(report_, stopwatch_);
    report_.solve_seconds = report_.seconds;
    report_.solve_bytes = meter_.peak_bytes();
    return {std::move(model_), std::move(report_)};
  }

  Stopwatch stopwatch_;
  MemoryMeter meter_;
  const Architecture& architecture_;
  TrainedModel model_;
  TrainingState& state_;
  ThreadLimit limit_;
  FitOptions options_;
  FitReport report_;
  Context context_;
};

}  // namespace celm::detail
