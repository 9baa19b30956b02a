#pragma once

#include <celm/models/classifier.hpp>

#include "cli/output.hpp"

namespace celm::cli {

/// A model's figures on labelled data, whatever its task.
struct Scores {
  std::string text;
  Json json;
  std::optional<Evaluation> evaluation{};  ///< of a classifier
};

Scores score(const TrainedModel& model, const Dataset& data);

}  // namespace celm::cli
