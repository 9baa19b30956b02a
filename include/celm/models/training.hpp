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
Training train_model(const Architecture& architecture, const Dataset& data, const FitOptions& options);

/// Goes on from a model's training state. Of the options it reads `lambda`, `threads`, `memory` and `progress`.
Training update_model(const Architecture& architecture, const TrainedModel& model, const Dataset& data,
                      const FitOptions& options);

}  // namespace celm
