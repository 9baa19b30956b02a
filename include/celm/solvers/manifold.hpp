#pragma once

#include <celm/data/cache.hpp>
#include <celm/data/join.hpp>
#include <celm/solvers/graph.hpp>
#include <celm/solvers/solver.hpp>

namespace celm {

/// Each row less the same values.
inline Source shifted(const Source& rows, const Weights& shift) {
  return rows.transformed(rows.shape(), [origin = shift]<Scalar T>(Batch<const T> in, Batch<T> out) {
    map(out.matrix()) = map(in.matrix()).rowwise() - map(origin.as<T>().values());
  });
}

/// All rows of a problem, and the differences between neighbours among them. It does not depend on lambda.
struct Manifold {
  Source features;
  Source edges;

  explicit Manifold(const Job& job)
      : features(cached(job.problem.features, first_indices(job.problem.features.size()), job.context)),
        edges(differences(features, neighbour_graph(features, job.tuning.neighbours, job.context.random()))) {}
};

/// Manifold regularisation, as in the semi-supervised ELM (Gao Huang et al. 2014): the loss gains the squared
/// differences between the outputs of neighbours, among all rows, also those of no weight. Together they weigh
/// `manifold` times as much as the rows themselves.
///
/// Each edge becomes one more row with a target of zero, so solve(problem) may be any solver. The intercept does
/// not reach those rows: the others are centred in its place.
template <class Solve>
Solution solve_smoothly(const Job& job, const Manifold& manifold, const Solve& solve) {
  const Problem& problem = job.problem;
  const Source& features = manifold.features;
  const Source& edges = manifold.edges;
  const Source zeros{edges.size(), problem.targets.shape(),
                     [](Indices /*indices*/, auto out) { std::ranges::fill(out.values(), 0); }};
  const auto mean_of = [&](const Source& values) {
    return problem.intercept ? problem.weighted_mean(values, job.rows) : Tensor<double>(1, values.shape().size());
  };
  const Tensor<double> means = mean_of(features);
  Tensor<double> bias = mean_of(problem.targets);

  Problem smooth{concatenate(shifted(features, means), edges), concatenate(shifted(problem.targets, bias), zeros),
                 false};
  smooth.weights.edit().resize(features.size());
  for (const Index row : job.rows) smooth.weights.edit()[row] = problem.weight(row);
  smooth.weights.edit().resize(smooth.features.size(), job.tuning.manifold * problem.total_weight(job.rows) /
                                                           static_cast<double>(edges.size()));

  Solution solution = solve(smooth);
  if (!problem.intercept) return solution;
  backend::multiply<double>(means, backend::transposed(solution.head.weights.as<double>()), bias.view(),
                            backend::Store::subtract);
  solution.head.bias = job.context.keep(std::move(bias).reshaped({problem.outputs()}));
  return solution;
}

}  // namespace celm
