#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include <celm/backend/isa.hpp>
#include <celm/core/context.hpp>
#include <celm/eval/estimate.hpp>
#include <celm/solvers/ridge.hpp>

namespace celm {

struct FitOptions {
  std::optional<double>
      lambda{};  ///< in |HB - T|^2 + lambda |B|^2; chosen by validation if empty; 0 for Moore-Penrose
  bool intercept = true;
  Solver solver = Solver::automatic;
  Precision precision = Precision::automatic;  ///< float64 also makes the layers double
  std::uint64_t seed = 0;
  int threads = 0;   ///< 0 for all
  Index memory = 0;  ///< bytes for working arrays; 0 for what is free
  Progress progress{};
  Index folds = 0;      ///< of a cross-validation that estimates the accuracy and calibrates the model; 0 for none
  Index max_bytes = 0;  ///< of the model file, without any training state; 0 for no limit
  bool keeps_state = false;  ///< so that `partial_fit` can go on from this fit
  Tuning tuning{};
  bool quantises = false;  ///< keep a classifier's large weights in 8 bits
                           /// A folder for the running sums. The same fit goes on from them if this one is killed.
  std::filesystem::path checkpoint{};
  double checkpoint_seconds = 60;  ///< between writes
};

/// What a fit chose, and how long it took.
struct FitReport {
  Index samples = 0;
  Index features = 0;
  double lambda = 0;
  Precision precision = Precision::float64;
  Solver solver = Solver::cholesky;
  bool is_dual = false;
  std::optional<Validation> validation{};  ///< if lambda was chosen
  double seconds = 0;                      ///< from pixels in memory to solved weights
  int threads = 0;
  backend::Isa isa = backend::Isa::portable;
  std::string blas{};
  std::vector<std::string> notes{};  ///< such as a rise in precision

  std::optional<Estimate> estimate{};  ///< if there were folds
  double solve_seconds = 0;            ///< of `seconds`, after the layers were fitted
  Index solve_bytes = 0;               ///< the most that the solver's arrays took
  Index iterations = 0;                ///< see `Solution`
  std::optional<double> residual{};    ///< `relative_residual`, if the solver was named; its pass is not timed
};

std::ostream& operator<<(std::ostream& out, const FitReport& report);

}  // namespace celm
