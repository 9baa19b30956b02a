#pragma once

#include <celm/models/architecture.hpp>
#include <celm/models/fit.hpp>
#include <celm/models/trained_model.hpp>

namespace celm {

struct Training {
  TrainedModel model;
  FitReport report;
};

/// Assembles and fits the layers, solves for the weights, and does what else the options ask.
Training train_model(Task task, const Architecture& architecture, const Dataset& data, const FitOptions& options);

/// These go on from a model's training state. Of the options they read `lambda`, `threads`, `memory` and
/// `progress`.
Training add_samples(const Architecture& architecture, const TrainedModel& model, const Dataset& data,
                     const FitOptions& options);
Training remove_samples(const Architecture& architecture, const TrainedModel& model, const Dataset& data,
                        const FitOptions& options);
Training merge_models(const Architecture& architecture, const TrainedModel& model, const TrainedModel& other,
                      const FitOptions& options);

}  // namespace celm
