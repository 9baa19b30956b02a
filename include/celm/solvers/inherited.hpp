#pragma once

#include <celm/solvers/hold_out.hpp>
#include <celm/solvers/manifold.hpp>
#include <celm/solvers/ridge.hpp>

namespace celm {
namespace detail {

/// Ridge with the penalty lambda |B - prior|^2, which is plain ridge on what the prior leaves of the targets.
inline Solution fit_around(Problem problem, const Tensor<double>& prior, double lambda, const Context& context) {
  Tensor<double> left = problem.targets.gather<double>();
  map(left.values()) -= map(problem.features.through(Affine{prior}).gather<double>().values());
  problem.targets = std::move(left);
  Solution solution = fit_ridge(std::move(problem), {lambda, Solver::cholesky}, context.quiet());
  Tensor<double> weights = solution.head.weights.as<double>();
  map(weights) += map(prior);
  solution.head.weights = context.keep(std::move(weights));
  return solution;
}

}  // namespace detail

/// The batch-inherited ELM: equal random batches, of which each adds eta |B - the last batch's B|^2 to its own
/// ridge loss. With `manifold`, each has its own graph. The last batch gives the model. It needs the memory of one
/// batch.
inline Solution solve_inherited(const Job& job) {
  job.require_positive_lambda(Solver::b_elm);
  const Index batches = divide_up(job.count(), job.tuning.batch);
  std::vector<Index> rows{std::from_range, job.rows};
  job.context.random().shuffle(rows);
  const auto label = [&](Index row) { return job.problem.labels.empty() ? 0 : job.problem.labels[row]; };
  std::ranges::stable_sort(rows, {}, label);  // they are dealt in turn, so each batch has its share of each class

  Solution solution{.head = {Tensor<double>(job.problem.outputs(), job.problem.width())}};
  Context inner = job.context;
  for (Index b = 0; b < batches; ++b) {
    if (job.context.progress)
      inner.progress = [&](std::string_view, double) { job.context.report("solving", b, batches); };
    std::vector<Index> dealt;
    for (Index i = b; i < job.count(); i += batches) dealt.push_back(rows[i]);
    const std::vector<Index> all = first_indices(std::ssize(dealt));
    Problem batch = job.problem.subset(dealt);
    batch.features = cached(batch.features, all, inner);

    // lambda |B|^2 + eta |B - last|^2 = (lambda + eta) |B - last eta / (lambda + eta)|^2 + a constant
    const double eta = b == 0 ? 0 : job.tuning.inheritance * job.lambda;
    Tensor<double> prior = solution.head.weights.as<double>();
    map(prior) *= eta / (job.lambda + eta);
    const auto solve = [&](const Problem& problem) {
      return detail::fit_around(problem, prior, job.lambda + eta, inner);
    };
    const Job part{batch, all, job.lambda, job.tuning, inner};
    solution = job.tuning.manifold > 0 ? solve_smoothly(part, Manifold{part}, solve) : solve(batch);
  }
  solution.iterations = batches;
  return solution;
}

}  // namespace celm
