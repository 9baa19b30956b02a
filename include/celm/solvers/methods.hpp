#pragma once

#include <celm/solvers/solver.hpp>

namespace celm::detail {

/// Runs any solver that takes a settled lambda and plain features: all but `cholesky`, `eigen` and `op-elm`. Those
/// that can work in float32 do so unless `precision` is float64.
Solution solve_with(Solver solver, const Job& job, Precision precision);

}  // namespace celm::detail
