// How lambda is chosen, where the solver has no way of its own.

#pragma once

#include <celm/data/cache.hpp>
#include <celm/solvers/leave_one_out.hpp>
#include <celm/solvers/precision_ladder.hpp>
#include <celm/solvers/validation.hpp>

namespace celm::detail {

inline constexpr Index max_leave_one_out = 1000;

/// Keeps the features of the last rows, which the pilot and the validation read as well as the fit, if they are
/// small.
inline void cache_last_rows(Problem& problem, Indices rows, Index count, const Context& context) {
  if (count * problem.width() > 100'000'000) return;
  problem.features =
      (problem.labels.empty() ? cached_in<double> : cached)(problem.features, rows.last(count), context);
}

/// Gives up the groups if nothing can be held out with them. With one sample of each class nothing can at all, and
/// lambda is then a small share of the rows' mean square.
inline void make_validation_possible(Problem& problem, RidgeOptions& options, const Context& context) {
  const auto is_possible = [&] { return holdout_size(problem, shuffled_rows(problem, context.split_seed)) > 0; };
  if (is_possible()) return;
  problem.groups = {};
  if (is_possible())
    return context.remark("no class has two groups of samples, so lambda was chosen without regard to groups");
  const std::vector<Index> rows = shuffled_rows(problem, context.split_seed);
  const Pilot<double> pilot{problem.features, Indices{rows}.first(std::min<std::size_t>(rows.size(), 256)),
                            problem.intercept};
  options.lambda = typical_lambda(problem, problem.is_kernel ? 1 : pilot.mean_square);
  context.remark("no sample can be held out, so lambda could not be validated");
}

inline Validation require_validation(const std::optional<Validation>& validation) {
  if (!validation) throw Error("no lambda could be chosen, because the features are too ill-conditioned: give one");
  return *validation;
}

/// By leave-one-out, or else as Cholesky does. A matrix of more than `max_order` is avoided by using fewer rows:
/// the best lambda changes little with their number.
inline Validation choose_lambda(const Problem& problem, Indices rows, Index max_order, const Context& context) {
  if (std::ssize(rows) <= max_leave_one_out) return LeaveOneOut{problem, rows, context}.best();
  if (std::min(std::ssize(rows), problem.width()) > max_order && holdout_size(problem, rows.first(max_order)) > 0)
    rows = rows.first(max_order);
  RidgeFit fit;
  climb_precisions(problem, rows, {}, context.quiet(), fit);
  return require_validation(fit.validation);
}

}  // namespace celm::detail
