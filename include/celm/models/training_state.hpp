#pragma once

#include <optional>
#include <vector>

#include <celm/core/record.hpp>
#include <celm/data/packed.hpp>
#include <celm/models/fit.hpp>
#include <celm/solvers/normal_equations.hpp>

namespace celm {

/// What a model needs in order to take more samples: the normal equations, which new rows are added to, or the
/// samples, from which layers learn again, or both.
struct TrainingState {
  Record architecture{};
  FitOptions options{};    ///< of these, only what shapes the model
  Index samples = 0;       ///< seen in all
  Index learned_from = 0;  ///< how many of them the layers have seen; 0 if the layers do not depend on data
  Precision precision = Precision::float64;  ///< in which the equations proved good enough
  std::optional<NormalEquations> equations{};

  std::optional<PackedSamples> kept{};
  PerSample<Index> labels{};  ///< this and the rest: as in `Dataset`, of the kept samples
  PerSample<double> weights{};
  PerSample<Index> groups{};
  Weights targets{};

  /// Needs kept samples.
  Dataset kept_data(const std::vector<std::string>& classes) const {
    Dataset data{kept->source(), labels, classes, weights, groups};
    if (!targets.empty()) data.targets = targets.as<double>();
    return data;
  }
};

}  // namespace celm
