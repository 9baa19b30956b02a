#include <celm/solvers/cholesky.hpp>
#include <celm/solvers/impl/normal_equations.ipp>

namespace celm {

CELM_CHOLESKY_SOLVERS(template, PrimalForm);

NormalEquations sum_equations(const Problem& problem, Precision precision, const Context& context) {
  const std::vector<Index> rows = shuffled_rows(problem, context.seed);
  if (rows.empty()) throw Error("there are no samples of positive weight to fit");
  const auto sum = [](auto form) { return form.equations(form.final_system()); };
  if (precision == Precision::float64)
    return sum(PrimalForm<backend::PlainBlock<double>>{problem, rows, context, false});
  return sum(PrimalForm<backend::PlainBlock<float>>{problem, rows, context, false});
}

}  // namespace celm
