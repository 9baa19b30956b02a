#pragma once

#include <celm/eval/target_metrics.hpp>
#include <celm/models/model.hpp>

namespace celm {

/// Predicts one or more numbers for each sample. It learns from `Dataset::with_targets`.
class Regressor : public ModelFor<Regressor, Task::regression> {
 public:
  using ModelFor::ModelFor;

  /// A row for each sample, and a column for each target.
  Tensor<double> predict(const Source& samples) const { return scores<double>(samples); }
};

inline RegressionErrors evaluate(const Regressor& model, const Dataset& data) {
  return RegressionErrors::of(model.classes(), model.predict(data.samples), data);
}

}  // namespace celm
