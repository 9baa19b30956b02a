#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <string_view>

#include <celm/core/context.hpp>
#include <celm/solvers/affine.hpp>
#include <celm/solvers/normal_equations.hpp>
#include <celm/solvers/solver.hpp>

namespace celm {

struct RidgeOptions {
  std::optional<double> lambda{};  ///< chosen by validation if empty; 0 gives the Moore-Penrose solution
  Solver solver = Solver::automatic;
  bool keeps_equations = false;  ///< return the normal equations, if the fit formed them
  Tuning tuning{};

  void validate() const {
    to_record(tuning);
    if (tuning.prune > 0 && solver != Solver::op_elm) throw UsageError("only the solver op-elm prunes");
    if (tuning.forgetting < 1 && solver != Solver::os_elm) throw UsageError("only the solver os-elm forgets");
    if (tuning.target > 0 && solver != Solver::i_elm && solver != Solver::convex_i_elm)
      throw UsageError("only the solvers i-elm and convex-i-elm stop at a target");
    if (lambda && (*lambda < 0 || !std::isfinite(*lambda))) {
      throw UsageError("lambda is ", *lambda, " but must be finite and not negative");
    }
  }
};

/// A solution, and how it was reached.
struct RidgeFit : Solution {
  double lambda = 0;
  Solver solver = Solver::cholesky;

  std::optional<NormalEquations> equations{};
  double seconds = 0;  ///< with the features' computation and the choice of lambda
  Index bytes = 0;     ///< the most that its arrays took
};

/// Solves the problem in the form that its shape suits. For Cholesky, the context's precision is where it starts: a
/// fit that fails its check is repeated in a higher one, and at last by SVD, with a remark. Lambda is never
/// changed.
RidgeFit fit_ridge(Problem problem, const RidgeOptions& options, const Context& context = {});

/// How far a head is from the ridge solution: the length of the loss's gradient, as a share of that for zero
/// weights. For a kernel it is the residual of (K + lambda W^-1) B + b = T. It reads all features once.
double relative_residual(const Problem& problem, const Affine& head, double lambda, const Context& context = {});

/// The normal equations of any number of rows, summed in float64 if that is the precision, and otherwise in
/// float32.
NormalEquations sum_equations(const Problem& problem, Precision precision, const Context& context = {});

}  // namespace celm
