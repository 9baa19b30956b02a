#pragma once

#include <celm/solvers/cholesky.hpp>
#include <celm/solvers/ridge.hpp>

namespace celm::detail {

/// Low precision pays only on large problems, and only classes are decided coarsely enough to bear it.
inline Precision first_precision(const Problem& problem, Index rows, Precision asked) {
  if (asked == Precision::int8 && problem.is_kernel) return Precision::float32;  // there is no product to round
  if (asked != Precision::automatic) return asked;
  const Index order = std::min(rows, problem.width());
  const double work = static_cast<double>(rows) * static_cast<double>(problem.width() * order);
  const bool is_narrow = problem.width() <= rows && order < 384;  // what float32 saves goes into its guards
  if (problem.labels.empty() || is_narrow || work < (problem.is_kernel ? 4e9 : 1e7)) return Precision::float64;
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

/// Solves by Cholesky, going up in precision until the result can be trusted. False if none will do.
inline bool climb_precisions(const Problem& problem, Indices rows, const RidgeOptions& options,
                             const Context& context, RidgeFit& fit) {
  fit.is_dual = problem.is_kernel || std::ssize(rows) < problem.width();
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

}  // namespace celm::detail
