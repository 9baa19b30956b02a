#include <celm/core/stopwatch.hpp>
#include <celm/solvers/residual.hpp>
#include <celm/solvers/ridge_plan.hpp>

namespace celm {

RidgeFit fit_ridge(Problem problem, const RidgeOptions& options, const Context& context) {
  const Stopwatch stopwatch;
  const MemoryMeter meter;
  RidgeFit fit = detail::RidgePlan{std::move(problem), options, context}.run();
  fit.seconds = stopwatch.seconds();
  fit.bytes = meter.peak_bytes();
  return fit;
}

double relative_residual(const Problem& problem, const Affine& head, double lambda, const Context& context) {
  problem.validate();
  head.weights.expect({problem.outputs(), problem.width()});
  const std::vector<Index> rows = shuffled_rows(problem, context.split_seed);
  return problem.is_kernel ? detail::kernel_residual(problem, rows, head, lambda)
                           : detail::gradient_residual(problem, rows, head, lambda, context);
}

}  // namespace celm
