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
  if (asked == Precision::int8 && problem.is_kernel) return Precision::float32;  // there is no product to round
  if (asked != Precision::automatic) return asked;
  const Index order = std::min(rows, problem.width());
  const double work = static_cast<double>(rows) * static_cast<double>(problem.width() * order);
  if (problem.labels.empty() || work < 4e9) return Precision::float64;
  return order >= 768 && !problem.is_kernel && backend::RoundedBlock::is_accelerated() ? Precision::int8
                                                                                       : Precision::float32;
}

template <template <class> class Form>
auto* solver_in(Precision precision) {
  if (precision == Precision::int8) return &solve_by_cholesky<Form<backend::RoundedBlock>>;
  if (precision == Precision::float32) return &solve_by_cholesky<Form<backend::PlainBlock<float>>>;
  return &solve_by_cholesky<Form<backend::PlainBlock<double>>>;
}

inline auto* solver_for(const Problem& problem, const RidgeFit& fit) {
  if (!problem.is_kernel) return (fit.is_dual ? solver_in<DualForm> : solver_in<PrimalForm>)(fit.precision);
  return fit.precision == Precision::float64 ? &solve_by_cholesky<KernelForm<double>>
                                             : &solve_by_cholesky<KernelForm<float>>;
}

/// Keeps the features of the last rows, which the pilot and the validation read as well as the fit, if they are
/// small.
inline void cache_last_rows(Problem& problem, Indices rows, Index count, const Context& context) {
  if (count * problem.width() > 100'000'000) return;
  problem.features =
      (problem.labels.empty() ? cached_in<double> : cached)(problem.features, rows.last(count), context);
}

/// Solves by Cholesky, going up in precision until the result can be trusted. False if none will do.
inline bool climb_precisions(const Problem& problem, Indices rows, const RidgeOptions& options,
                             const Context& context, RidgeFit& fit) {
  for (fit.precision = first_precision(problem, std::ssize(rows), context.precision);;) {
    Attempt attempt = solver_for(problem, fit)(problem, rows, options, context);
    if (!options.lambda) fit.validation = attempt.validation;
    if (attempt.head) {
      fit.head = std::move(*attempt.head);
      fit.equations = std::move(attempt.equations);
      return true;
    }
    const Precision failed = fit.precision;
    fit.precision = failed == Precision::int8 && !attempt.needs_double ? Precision::float32 : Precision::float64;
    context.remark(attempt.failure, " in ", name_of(failed), ": fitted again ",
                   failed == Precision::float64 ? "by SVD" : concat("in ", name_of(fit.precision)));
    if (failed == Precision::float64) return false;
  }
}

/// Gives up the groups if nothing can be held out with them. With one sample of each class nothing can at all, and
/// lambda is then a small share of the rows' mean square.
inline void make_validation_possible(Problem& problem, RidgeOptions& options, const Context& context) {
  const auto is_possible = [&] { return holdout_size(problem, shuffled_rows(problem, context.split_seed)) > 0; };
  if (is_possible()) return;
  problem.groups.clear();
  if (is_possible())
    return context.remark("no class has two groups of samples, so lambda was chosen without regard to groups");
  const std::vector<Index> rows = shuffled_rows(problem, context.split_seed);
  const Pilot<double> pilot{problem.features, Indices{rows}.first(std::min<std::size_t>(rows.size(), 256)),
                            problem.intercept};
  options.lambda = typical_lambda(problem, problem.is_kernel ? 1 : pilot.mean_square);
  context.remark("no class has two samples, so lambda could not be validated");
}

inline RidgeFit plan_and_fit(Problem problem, RidgeOptions options, const Context& context) {
  constexpr Index max_leave_one_out = 1000;
  options.validate();
  problem.validate();
  if (!options.lambda) make_validation_possible(problem, options, context);
  const std::vector<Index> rows = shuffled_rows(problem, context.split_seed);
  const Index count = std::ssize(rows);

  RidgeFit fit{.is_dual = problem.is_kernel || count < problem.width()};
  if (!options.lambda) {
    cache_last_rows(problem, rows, count <= max_leave_one_out ? count : holdout_size(problem, rows), context);
    if (count <= max_leave_one_out) {
      fit.validation = LeaveOneOut{problem, rows, context}.best();
      options.lambda = fit.validation->lambda;
    }
  }
  const bool by_svd =
      options.solver == Solver::svd || (options.solver == Solver::automatic && options.lambda == 0.0);
  const bool solved = (!by_svd || !options.lambda) && climb_precisions(problem, rows, options, context, fit);
  if (!options.lambda && !fit.validation)
    throw Error("no lambda could be chosen, because the features are too ill-conditioned: give one");
  fit.lambda = fit.validation ? fit.validation->lambda : options.lambda.value_or(0);

  if (by_svd || !solved) {
    Context exact = context;
    if (!by_svd) exact.precision = Precision::float64;  // weights that defeat Cholesky cancel too finely for floats
    if (problem.is_kernel) exact.note = {};             // the rank of its equations says nothing of the features
    fit.head = problem.is_kernel ? solve_by_svd(as_least_squares(problem, rows, fit.lambda), rows, 0, exact)
                                 : solve_by_svd(problem, rows, fit.lambda, exact);
    fit.solver = Solver::svd;
    fit.precision = Precision::float64;
  }
  return fit;
}

}  // namespace celm::detail
