#pragma once

#include <cstdint>
#include <iomanip>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include <celm/backend/isa.hpp>
#include <celm/core/context.hpp>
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

  friend std::ostream& operator<<(std::ostream& out, const FitReport& report) {
    out << concat("fitted ", report.samples, " samples with ", report.features, " features in ", std::fixed,
                  std::setprecision(2), report.seconds, " s\n")
        << concat("lambda ", std::setprecision(3), report.lambda);
    if (report.validation) {
      out << concat(", chosen on ", report.validation->samples, " held-out samples (", std::fixed,
                    std::setprecision(2), 100 * report.validation->accuracy, "% right)");
    }
    out << concat('\n', report.is_dual ? "dual " : "primal ", name_of(report.solver), " in ",
                  name_of(report.precision), " on ", report.threads, " threads, with ", name_of(report.isa),
                  " and ", report.blas, '\n');
    for (const std::string& note : report.notes) out << "note: " << note << '\n';
    return out;
  }
};

}  // namespace celm
