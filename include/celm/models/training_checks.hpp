// What `train_model` asks of its data, its options and its result.

#pragma once

#include <set>

#include <celm/data/dataset.hpp>
#include <celm/models/fit.hpp>
#include <celm/models/trained_model.hpp>
#include <celm/solvers/ridge.hpp>

namespace celm::detail {

inline void require_two_classes(const Dataset& data) {
  if (std::ranges::count(data.labels, data.labels[0]) == data.size()) {
    throw Error("all training samples are of class '", data.classes[data.labels[0]],
                "': at least two classes are needed");
  }
  if (std::set<std::string_view>(data.classes.begin(), data.classes.end()).size() < data.classes.size())
    throw Error("two classes have the same name");
}

/// Throws unless the samples have what that task learns from.
inline void require_answers(Task task, const Dataset& data) {
  if (scans_images(task))
    throw UsageError(name_of(task), " learns from whole scenes: use a Segmenter or a Detector");
  if (data.empty()) throw Error("there are no training samples");
  if (task == Task::classification) return data.require_labels("a classifier");
  if (!data.has_targets())
    throw UsageError(name_of(task), " needs numbers as targets, and these samples have classes");
  data.validate();
  if (task == Task::regression) return;
  data.targets.visit<float>(first_indices(data.size()), [&](Index first, Batch<float> rows) {
    const auto odd = std::ranges::find_if(rows.values(), [](float value) { return value != 0 && value != 1; });
    if (odd != rows.values().end())
      throw Error(data.name_of(first + (odd - rows.values().begin()) / rows.shape.size()), " has the target ", *odd,
                  ", and multi-label takes 0 and 1");
  });
}

inline void require_sound(Task task, const FitOptions& options) {
  RidgeOptions{.lambda = options.lambda, .solver = options.solver, .tuning = options.tuning}.validate();
  if (options.folds < 0 || options.folds == 1 || options.folds > 100)
    throw UsageError("folds is ", options.folds, " but must be 0, or from 2 to 100");
  if (options.max_bytes < 0) throw UsageError("max_bytes is ", options.max_bytes, " but must not be negative");
  if (task != Task::classification && (options.folds > 0 || options.quantises))
    throw UsageError(options.quantises ? "quantised weights" : "folds", " are for classification");
  if (options.quantises && (options.precision == Precision::float64 || options.lambda == 0.0))
    throw UsageError("quantised weights do not go with float64, which lambda 0 implies");
}

inline void require_within(Index bytes, Index max_bytes) {
  if (max_bytes == 0 || bytes <= max_bytes) return;
  throw Error("the model takes at least ", format_bytes(static_cast<double>(bytes)), ", and the limit is ",
              format_bytes(static_cast<double>(max_bytes)),
              ": use fewer features, or fast, auto or best, which shrink to fit");
}

}  // namespace celm::detail
