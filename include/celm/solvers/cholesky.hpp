#pragma once

#include <format>
#include <optional>
#include <string>
#include <vector>

#include <celm/backend/plain_block.hpp>
#include <celm/solvers/dual.hpp>
#include <celm/solvers/hold_out.hpp>
#include <celm/solvers/kernel_form.hpp>
#include <celm/solvers/lambda_path.hpp>
#include <celm/solvers/primal.hpp>
#include <celm/solvers/ridge.hpp>
#include <celm/solvers/validation.hpp>

namespace celm {

/// What came of a ridge fit in one precision.
struct Attempt {
  std::optional<Affine> head{};  ///< missing if the precision was too low
  std::optional<Validation> validation{};
  bool needs_double = false;  ///< whether float32 would fail too
  std::string failure{};
  std::optional<NormalEquations> equations{};
};

namespace detail {

/// The outputs of solutions that stand side by side. Only so many become weights at a time.
template <class Form>
Tensor<double> outputs_of(Form& form, const Tensor<typename Form::T>& solutions, const Problem& problem,
                          Indices rows) {
  using T = Form::T;
  const Index group = round_up(512, problem.outputs());
  auto outputs = Tensor<double>::uninitialized({std::ssize(rows), solutions.cols()});
  for (Index left = 0; left < solutions.cols(); left += group) {
    const Affine heads = form.head(Tensor<T>::from(solutions.view().col_range(left, group)));
    copy(problem.features.through(heads).template gather<T>(rows).view(), outputs.view().col_range(left, group));
  }
  return outputs;
}

/// Fits all but the last rows for a grid of lambdas and scores those rows, on their unrounded features. The grid
/// moves on while the choice is at its edge. Empty if a factorisation breaks down.
template <class Form>
std::optional<Validation> search_lambda(Form& form, const Problem& problem, Indices rows, const Context& context) {
  using T = Form::T;
  constexpr int reach = 4;
  constexpr int max_grids = 3;
  const Indices held_out = rows.last(holdout_size(problem, rows));
  std::vector<Validation> tried;
  double middle = typical_lambda(problem, form.scale());
  for (int grid = 1;; ++grid) {
    RidgeSystem<T> system = form.system(std::ssize(rows) - std::ssize(held_out));
    if (!system.factorise(middle, context, "choosing lambda")) {
      if (std::same_as<T, double> && grid > 1) return choose(problem, tried);  // no precision reaches further
      return std::nullopt;
    }
    const std::vector<double> lambdas = lambda_grid(middle, reach);
    const Tensor<double> outputs = outputs_of(form, solve_path(system, middle, lambdas), problem, held_out);
    const std::vector<Validation> results = validate(problem, held_out, outputs, lambdas);
    tried.append_range(results);

    Validation best = choose(problem, tried);
    const bool is_lowest = best.lambda == std::ranges::min(tried, {}, &Validation::lambda).lambda;
    const bool is_highest = best.lambda == std::ranges::max(tried, {}, &Validation::lambda).lambda;
    if ((!is_lowest && !is_highest) || grid == max_grids) return best;
    middle = is_lowest ? best.lambda / 10 : best.lambda * 10;
  }
}

/// Noise adds errors in proportion to those that there are. The check is set for 3% of errors and more, so a fit
/// with fewer on the unrounded held-out rows bears up to four times as much.
inline double leeway(const Validation& validation) {
  return std::clamp(0.03 / (1 - validation.accuracy + 1 / static_cast<double>(validation.samples)), 1.0, 4.0);
}

}  // namespace detail

/// Ridge by Cholesky factorisation of one form. Without a lambda it searches for one.
template <class Form>
Attempt solve_by_cholesky(const Problem& problem, Indices rows, const RidgeOptions& options,
                          const Context& context) {
  std::optional<double> lambda = options.lambda;
  Form form{problem, rows, context, !lambda};
  Attempt attempt{.needs_double = true, .failure = "the Cholesky factorisation broke down"};
  if (!lambda) {
    attempt.validation = detail::search_lambda(form, problem, rows, context);
    if (!attempt.validation) return attempt;
    lambda = attempt.validation->lambda;
  }
  auto system = form.final_system();
  if constexpr (requires { form.equations(system); }) {
    if (options.keeps_equations) attempt.equations = form.equations(system);
  }
  if (!system.factorise(*lambda, context, "solving")) return attempt;
  const auto solution = system.solve(system.sides);
  system.matrix = {};

  Doubt doubt = form.doubt(solution, system.sides, *lambda);
  if (attempt.validation && !problem.labels.empty()) doubt.rounding /= detail::leeway(*attempt.validation);
  if (doubt.rounding + doubt.arithmetic <= 1 && map(solution).allFinite()) {
    attempt.head = form.head(solution);
  } else {
    attempt.needs_double = !(doubt.arithmetic < 0.5);
    attempt.failure = std::format("noise was {:.2} times what the fit can bear", doubt.rounding + doubt.arithmetic);
  }
  return attempt;
}

// These are compiled in src/solvers/.
// NOLINTBEGIN(bugprone-macro-parentheses): `Form` names a type
#define CELM_CHOLESKY_SOLVER(linkage, Form) \
  linkage Attempt solve_by_cholesky<Form>(const Problem&, Indices, const RidgeOptions&, const Context&)
#define CELM_CHOLESKY_SOLVERS(linkage, Form)                       \
  CELM_CHOLESKY_SOLVER(linkage, Form<backend::RoundedBlock>);      \
  CELM_CHOLESKY_SOLVER(linkage, Form<backend::PlainBlock<float>>); \
  CELM_CHOLESKY_SOLVER(linkage, Form<backend::PlainBlock<double>>)
// NOLINTEND(bugprone-macro-parentheses)
CELM_CHOLESKY_SOLVERS(extern template, PrimalForm);
CELM_CHOLESKY_SOLVERS(extern template, DualForm);
CELM_CHOLESKY_SOLVER(extern template, KernelForm<float>);
CELM_CHOLESKY_SOLVER(extern template, KernelForm<double>);

}  // namespace celm
