#pragma once

// How `fit_ridge` chooses its form, precision and method. Only src/solvers/ includes this, so that applications
// build quickly, and fit at full speed however they are built.

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <celm/data/cache.hpp>
#include <celm/solvers/cholesky.hpp>
#include <celm/solvers/leave_one_out.hpp>
#include <celm/solvers/pseudo_inverse.hpp>
#include <celm/solvers/ridge.hpp>

namespace celm::detail {

/// Low precision pays only on large problems, and only classes are decided coarsely enough to bear it.
inline Precision first_precision(const Problem& problem, Index rows, Precision asked) {
  if (asked != Precision::automatic) return asked;
  const Index order = std::min(rows, problem.width());
  const double work = static_cast<double>(rows) * static_cast<double>(problem.width() * order);
  if (problem.labels.empty() || work < 4e9) return Precision::float64;
  return order >= 768 && backend::RoundedBlock::is_accelerated() ? Precision::int8 : Precision::float32;
}

template <template <class> class Form>
Attempt attempt_in(Precision precision, const Problem& problem, Indices rows, std::optional<double> lambda,
                   const Context& context) {
  if (precision == Precision::int8)
    return solve_by_cholesky<Form<backend::RoundedBlock>>(problem, rows, lambda, context);
  if (precision == Precision::float32)
    return solve_by_cholesky<Form<backend::PlainBlock<float>>>(problem, rows, lambda, context);
  return solve_by_cholesky<Form<backend::PlainBlock<double>>>(problem, rows, lambda, context);
}

/// Keeps the features of the last rows, which the pilot and the validation read as well as the fit, if they are
/// small.
inline void cache_last_rows(Problem& problem, Indices rows, Index count, const Context& context) {
  if (count * problem.width() > 100'000'000) return;
  problem.features =
      (problem.labels.empty() ? cached_in<double> : cached)(problem.features, rows.last(count), context);
}

/// Solves by Cholesky, going up in precision until the result can be trusted. False if none will do.
inline bool climb_precisions(const Problem& problem, Indices rows, std::optional<double> lambda,
                             const Context& context, RidgeFit& fit) {
  for (fit.precision = first_precision(problem, std::ssize(rows), context.precision);;) {
    Attempt attempt = (fit.is_dual ? attempt_in<DualForm> : attempt_in<PrimalForm>)(fit.precision, problem, rows,
                                                                                    lambda, context);
    if (!lambda) fit.validation = attempt.validation;
    if (attempt.head) {
      fit.head = std::move(*attempt.head);
      return true;
    }
    const Precision failed = fit.precision;
    fit.precision = failed == Precision::int8 && !attempt.needs_double ? Precision::float32 : Precision::float64;
    context.remark(attempt.failure, " in ", name_of(failed), ": fitted again ",
                   failed == Precision::float64 ? "by SVD" : concat("in ", name_of(fit.precision)));
    if (failed == Precision::float64) return false;
  }
}

inline RidgeFit plan_and_fit(Problem problem, const RidgeOptions& options, const Context& context) {
  constexpr Index max_leave_one_out = 1000;
  options.validate();
  const Index size = problem.features.size();
  for (const Index length : {std::ssize(problem.weights), std::ssize(problem.groups), std::ssize(problem.labels)}) {
    if (length != 0 && length != size)
      throw Error("there are ", size, " samples but ", length, " weights, groups or labels");
  }
  if (problem.targets.size() != size)
    throw Error("there are ", size, " samples but ", problem.targets.size(), " targets");
  const std::vector<Index> rows = shuffled_rows(problem, context.seed);
  const Index count = std::ssize(rows);
  if (count == 0) throw Error("there are no samples of positive weight to fit");

  RidgeFit fit{.is_dual = count < problem.width()};
  std::optional<double> lambda = options.lambda;
  if (!lambda) {
    const Index held_out = holdout_size(problem, rows);
    const bool leaves_one_out = count <= max_leave_one_out && problem.groups.empty();
    cache_last_rows(problem, rows, leaves_one_out ? count : held_out, context);
    if (leaves_one_out) {
      fit.validation = LeaveOneOut{problem, rows, context}.best();
      lambda = fit.validation->lambda;
    }
  }
  const bool by_svd = options.solver == Solver::svd || (options.solver == Solver::automatic && lambda == 0.0);
  const bool solved = (!by_svd || !lambda) && climb_precisions(problem, rows, lambda, context, fit);
  if (!lambda && !fit.validation)
    throw Error("no lambda could be chosen, because the features are too ill-conditioned: give one");
  fit.lambda = fit.validation ? fit.validation->lambda : lambda.value_or(0);
  if (by_svd || !solved) {
    Context exact = context;
    if (!by_svd) exact.precision = Precision::float64;  // weights that defeat Cholesky cancel too finely for floats
    fit.head = solve_by_svd(problem, rows, fit.lambda, exact);
    fit.solver = Solver::svd;
    fit.precision = Precision::float64;
  }
  return fit;
}

}  // namespace celm::detail
