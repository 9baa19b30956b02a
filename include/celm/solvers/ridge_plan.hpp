// How `fit_ridge` chooses its solver and lambda. Only src/solvers/ includes this, so that applications build
// quickly, and fit at full speed however they are built.

#pragma once

#include <celm/solvers/kernel_features.hpp>
#include <celm/solvers/lambda_choice.hpp>
#include <celm/solvers/manifold.hpp>
#include <celm/solvers/methods.hpp>
#include <celm/solvers/pruning.hpp>
#include <celm/solvers/solver_choice.hpp>
#include <celm/solvers/validation.hpp>

namespace celm::detail {

class RidgePlan {
 public:
  RidgePlan(Problem problem, const RidgeOptions& options, Context context)
      : problem_(std::move(problem)), options_(options), context_(std::move(context)) {
    options_.validate();
    problem_.validate();
    if (!is_exact()) problem_.is_kernel = false;  // its columns are then nodes like any others
    if (!options_.lambda) make_validation_possible(problem_, options_, context_);
    rows_ = shuffled_rows(problem_, context_.split_seed);
    choice_ = options_.solver == Solver::automatic ? choose_solver(problem_, rows_, options_, precision(), context_)
                                                   : SolverChoice{options_.solver};
    if (choice_.budget > 0 && !is_exact()) choice_ = {};
    fit_.solver = choice_.solver;
  }

  RidgeFit run() && {
    if (fit_.solver == Solver::op_elm) return fit_pruned(problem_, options_, context_);
    const bool is_small = std::ssize(rows_) <= max_leave_one_out;
    if (!options_.lambda)
      cache_last_rows(problem_, rows_, is_small ? std::ssize(rows_) : holdout_size(problem_, rows_), context_);

    if (fit_.solver == Solver::eigen && is_exact()) {
      const LeaveOneOut all{problem_, rows_, context_};
      if (!options_.lambda) adopt(all.best());
      adopt(all.spectrum().solve(*options_.lambda));
    } else if (fit_.solver == Solver::cholesky && is_exact()) {
      if (!options_.lambda && is_small) adopt(LeaveOneOut{problem_, rows_, context_}.best());
      run_cholesky();
    } else if (fit_.solver == Solver::cg && is_exact() && !is_small && !problem_.is_kernel) {
      run_conjugate_gradients();
    } else {
      if (!options_.lambda) validate_first();
      adopt(solve(rows_));
    }
    if (!fit_.has_converged)
      context_.remark("the solver stopped after ", fit_.iterations, " steps, short of its tolerance");
    if (problem_.needs_sums() && (fit_.solver != Solver::cholesky || fit_.is_dual || !is_exact()))
      context_.remark(
          "only Cholesky with more samples than features shares its work among ranks and keeps checkpoints, and "
          "this fit did neither");
    fit_.lambda = *options_.lambda;
    return std::move(fit_);
  }

 private:
  /// Whether the result is meant to be the ridge solution.
  bool is_exact() const {
    return solves_ridge(options_.solver) && options_.tuning.forgetting == 1 && options_.tuning.manifold == 0;
  }

  Precision precision() const { return first_precision(problem_, std::ssize(rows_), context_.precision); }

  void adopt(const Validation& validation) {
    fit_.validation = validation;
    options_.lambda = validation.lambda;
  }

  void adopt(Solution solution) {
    if (solution.validation) adopt(*solution.validation);
    solution.validation = std::move(fit_.validation);
    static_cast<Solution&>(fit_) = std::move(solution);
  }

  void run_conjugate_gradients() {
    Tuning tuning = options_.tuning;
    if (choice_.budget > 0) tuning.iterations = choice_.budget;
    const double lambda =
        options_.lambda
            ? *options_.lambda
            : choose_lambda(problem_, rows_, std::min(affordable_order(), first_guess_rows), context_).lambda;
    Solution solution =
        solve_with(Solver::cg, {problem_, rows_, lambda, tuning, context_, !options_.lambda}, precision());
    if (solution.has_converged || choice_.budget == 0) return adopt(std::move(solution));
    context_.remark("conjugate gradients were slow to converge: fitted again by Cholesky");
    fit_.solver = Solver::cholesky;
    run_cholesky();
  }

  Index affordable_order() const { return static_cast<Index>(std::sqrt(context_.spare_memory(0, "a fit") / 32)); }

  void run_cholesky() {
    const bool is_solved = climb_precisions(problem_, rows_, options_, context_, fit_);
    if (!options_.lambda) adopt(require_validation(fit_.validation));
    if (is_solved) return;
    context_.precision = Precision::float64;  // weights that defeat Cholesky cancel too finely for floats
    fit_.solver = Solver::svd;
    adopt(solve(rows_));
  }

  /// A solver that does not give the ridge solution is run once more, to calibrate it on held-out rows. A manifold
  /// term does some of lambda's work, so with one, smaller values are tried too.
  void validate_first() {
    adopt(choose_lambda(problem_, rows_,
                        avoids_matrix(fit_.solver) ? std::min<Index>(affordable_order(), 6000) : std::ssize(rows_),
                        context_));
    if (is_exact()) return;
    const Indices held_out = Indices{rows_}.last(holdout_size(problem_, rows_));
    std::vector<Validation> tried;
    for (int k = 0; k < (options_.tuning.manifold > 0 ? 3 : 1); ++k, *options_.lambda /= 10) {
      const Affine head = solve(Indices{rows_}.first(rows_.size() - held_out.size())).head;
      tried.push_back(validate(problem_, held_out, problem_.features.through(head).gather<double>(held_out),
                               std::array{*options_.lambda})
                          .front());
    }
    adopt(choose(problem_, tried));
  }

  Solution solve(Indices rows) {
    const Job job{problem_, rows, *options_.lambda, options_.tuning, context_};
    if (job.tuning.manifold > 0 && fit_.solver != Solver::b_elm) {
      if (!manifold_) manifold_.emplace(job);
      return solve_smoothly(job, *manifold_,
                            [&](const Problem& smooth) { return solve_instead(smooth, job.lambda); });
    }
    if (!problem_.is_kernel) return solve_with(fit_.solver, job, precision());
    if (fit_.solver != Solver::svd && job.lambda > 0)
      return solve_as_features(job,
                               [&](const Problem& plain, double lambda) { return solve_instead(plain, lambda); });
    // The rank of these equations says nothing of the features, so there is no remark on it.
    return solve_with(fit_.solver,
                      {as_least_squares(problem_, rows, job.lambda), rows, 0, job.tuning, context_.quiet()},
                      precision());
  }

  /// Solves a plain problem that stands for this one.
  Solution solve_instead(const Problem& problem, double lambda) const {
    RidgeOptions options{.lambda = lambda, .solver = fit_.solver, .tuning = options_.tuning};
    options.tuning.manifold = 0;
    Context context = context_;
    if (precision() != Precision::float64) context.precision = precision();
    return fit_ridge(problem, options, context);
  }

  Problem problem_;
  RidgeOptions options_;
  Context context_;
  std::vector<Index> rows_;
  SolverChoice choice_;
  std::optional<Manifold> manifold_;
  RidgeFit fit_;
};

}  // namespace celm::detail
