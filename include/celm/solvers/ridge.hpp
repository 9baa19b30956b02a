#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <string_view>

#include <celm/core/context.hpp>
#include <celm/solvers/affine.hpp>
#include <celm/solvers/normal_equations.hpp>
#include <celm/solvers/validation.hpp>

namespace celm {

enum class Solver { automatic, cholesky, svd };
constexpr auto names_of(Solver) { return std::to_array<std::string_view>({"auto", "cholesky", "svd"}); }

struct RidgeOptions {
  std::optional<double> lambda{};  ///< chosen by validation if empty; 0 gives the Moore-Penrose solution
  Solver solver = Solver::automatic;
  bool keeps_equations = false;  ///< return the normal equations, if the fit formed them

  void validate() const {
    if (lambda && (*lambda < 0 || !std::isfinite(*lambda))) {
      throw UsageError("lambda is ", *lambda, " but must be finite and not negative");
    }
  }
};

/// A solution, and how it was reached.
struct RidgeFit {
  Affine head{};
  double lambda = 0;
  Precision precision = Precision::float64;
  Solver solver = Solver::cholesky;
  bool is_dual = false;
  std::optional<Validation> validation{};
  std::optional<NormalEquations> equations{};
};

/// Solves the problem in the form that its shape suits. The context's precision is where it starts: a fit that
/// fails its check is repeated in a higher one, and at last by SVD, with a remark. Lambda is never changed.
RidgeFit fit_ridge(Problem problem, const RidgeOptions& options, const Context& context = {});

/// The normal equations of any number of rows, summed in float64 if that is the precision, and otherwise in
/// float32.
NormalEquations sum_equations(const Problem& problem, Precision precision, const Context& context = {});

}  // namespace celm
