#include <celm/solvers/ridge_plan.hpp>

namespace celm {

RidgeFit fit_ridge(Problem problem, const RidgeOptions& options, const Context& context) {
  return detail::plan_and_fit(std::move(problem), options, context);
}

}  // namespace celm
