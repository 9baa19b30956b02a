#pragma once

#include <celm/models/trained_model.hpp>
#include <celm/solvers/problem.hpp>

namespace celm::detail {

inline Source in_own_precision(const TrainedModel& model, const Source& output) {
  return model.head.weights.is_double() ? output.computed_in<double>() : output.computed_in<float>();
}

inline void require_input(const TrainedModel& model, const Source& samples) {
  if (samples.shape() != model.input)
    throw Error("the model takes samples of ", model.input, ", not ", samples.shape());
}

inline Source features_of(const TrainedModel& model, const Source& samples) {
  require_input(model, samples);
  return samples.through(model.layers);
}

inline Source scores_of(const TrainedModel& model, const Source& samples) {
  const Source scores = in_own_precision(model, features_of(model, samples).through(model.head));
  return scores.derive(scores.size(), scores.shape(), [scores](Indices indices, auto out) {
    scores.read(indices, out);
    for (Index i = 0; i < out.size; ++i) Problem::require_finite(map(out.sample(i)).sum(), indices[i]);
  });
}

}  // namespace celm::detail
