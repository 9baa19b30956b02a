// What the solver `auto` stands for. Work is counted in float32 operations.

#pragma once

#include <celm/backend/rounded_block.hpp>
#include <celm/solvers/preconditioner.hpp>
#include <celm/solvers/ridge.hpp>

namespace celm::detail {

/// The search of conjugate gradients starts from the lambda that this many rows choose.
inline constexpr Index first_guess_rows = 2500;

struct SolverChoice {
  Solver solver = Solver::cholesky;
  Index budget = 0;  ///< if not 0, the steps of cg after which Cholesky would have finished
};

inline double cholesky_work(double rows, double width, Precision precision, bool searches) {
  const double order = std::min(rows, width);
  const double speedup = precision == Precision::int8 ? backend::RoundedBlock::speedup() : 1;
  return rows * width * order / speedup + (searches ? 2 : 1) * order * order * order / 3;
}

/// Cholesky, unless its matrix would not fit, or conjugate gradients are likely to be sooner. Those are taken by
/// choice only for classes, which need few steps, and where the features fit in half of the memory. To take over 4
/// GB they must be twice as fast.
inline SolverChoice choose_solver(const Problem& problem, Indices rows, const RidgeOptions& options,
                                  Precision precision, const Context& context) {
  if (options.lambda == 0.0) return {Solver::svd};
  const Index order = std::min(std::ssize(rows), problem.width());
  if (problem.is_kernel || order <= 2048) return {};
  const double memory = context.spare_memory(0, "a fit");
  const double value_bytes = precision == Precision::float64 ? 8 : 4;
  if ((options.lambda ? 1 : 2) * value_bytes / 4 * backend::SymmetricMatrix<float>::bytes(order) > 0.8 * memory)
    return {Solver::cg};
  if (problem.labels.empty() || options.keeps_equations || problem.needs_sums() ||
      context.precision != Precision::automatic)
    return {};

  const auto count = static_cast<double>(rows.size());
  const auto width = static_cast<double>(problem.width());
  const double zeros = share_of_zeros(problem, rows);
  const double values = count * width * (zeros > FeatureRows<float>::sparse_share ? 2 * (1 - zeros) : 1);
  if (value_bytes * values > memory / 2) return {};
  const auto sample =
      static_cast<double>(SamplePreconditioner::sample_size(std::ssize(rows), problem.width(), context));
  const double first_lambda = options.lambda ? 0 : 2 * cholesky_work(first_guess_rows, width, precision, true);
  const double start =
      first_lambda + 2 * cholesky_work(sample, width, Precision::float64, true) + 400 * count * width;
  const double step = values * (1 + 2 * sample / count) * (25 + 5 * static_cast<double>(problem.outputs()));
  const double steps = (cholesky_work(count, width, precision, !options.lambda) - start) / step;
  const double usual_steps = (options.lambda ? 15 : 65) * (value_bytes * values > 4e9 ? 2 : 1);
  return steps > usual_steps ? SolverChoice{Solver::cg, std::lround(1.25 * steps)} : SolverChoice{};
}

}  // namespace celm::detail
