// OP-ELM (Miche et al. 2010): ranks the nodes, keeps the best and fits those again. Where the features are maps, it
// ranks whole channels, and so filters.

#pragma once

#include <celm/data/cache.hpp>
#include <celm/data/sampling.hpp>
#include <celm/solvers/hold_out.hpp>
#include <celm/solvers/ridge.hpp>
#include <celm/solvers/selection.hpp>

namespace celm {

/// The length of the last axis: a map's channels, or all of a plain row.
inline Index channels_of(const Shape& shape) { return shape[shape.rank() - 1]; }

/// The features of those channels at those places, one channel after another.
inline std::vector<Index> columns_at(const Shape& shape, Indices channels, Indices places) {
  std::vector<Index> columns;
  for (const Index channel : channels) {
    for (const Index place : places) columns.push_back(place * channels_of(shape) + channel);
  }
  return columns;
}

inline Problem with_columns(Problem problem, const std::vector<Index>& columns) {
  problem.features = problem.features.transformed({std::ssize(columns)}, [columns](auto in, auto out) {
    for (Index i = 0; i < in.size; ++i)
      std::ranges::transform(columns, out.sample(i).begin(),
                             [row = in.sample(i)](Index column) { return row[column]; });
  });
  return problem;
}

/// The channels to keep, the best first: the share that `prune` leaves, or else the fewest whose leave-one-out
/// error is within 1% of the least. Maps are judged at a sample of their places, on at most 20,000 rows.
inline std::vector<Index> select_channels(const Problem& problem, const RidgeOptions& options,
                                          const Context& context) {
  const Shape& shape = problem.features.shape();
  const Index channels = channels_of(shape);
  const std::vector<Index> places =
      random_indices(shape.size() / channels, divide_up(2048, channels), context.random());
  const Index size = std::ssize(places);
  std::vector<Index> rows = shuffled_rows(problem, context.split_seed);
  if (shape.size() > channels) rows.resize(std::min<std::size_t>(rows.size(), 20'000));
  Problem sketch = with_columns(problem.subset(rows), columns_at(shape, first_indices(channels), places));
  rows = first_indices(std::ssize(rows));
  sketch.features = cached(sketch.features, rows, context);

  const double lambda = options.lambda ? *options.lambda : fit_ridge(sketch, {}, context.quiet()).lambda;
  const Precision precision = problem.labels.empty() ? Precision::float64 : context.precision;
  const NormalEquations equations = sum_equations(sketch, precision, context);
  ForwardSelection selection{equations.system(context), lambda, size};
  std::vector<Index> ranked(
      std::max<Index>(std::lround((1 - options.tuning.prune) * static_cast<double>(channels)), 1));
  for (Index k = 0; k < std::ssize(ranked); ++k) {
    context.report("pruning", k, std::ssize(ranked));
    ranked[k] = selection.next();
  }
  if (options.tuning.prune > 0) return ranked;

  std::vector<Index> order;
  for (Index column = 0; column < sketch.width(); ++column)
    order.push_back(ranked[column / size] * size + column % size);
  const std::vector<double> press =
      press_of_prefixes(with_columns(sketch, order), rows, equations.with_features(order), lambda, context);
  const auto of_groups = [&](Index count) { return press[count * size - 1]; };
  double least = of_groups(channels);
  for (Index count = 1; count < channels; ++count) least = std::min(least, of_groups(count));
  Index count = 1;
  while (count < channels && of_groups(count) > 1.01 * least) ++count;
  ranked.resize(count);
  return ranked;
}

/// The channels that are dropped get weights of zero.
inline RidgeFit fit_pruned(const Problem& problem, RidgeOptions options, const Context& context) {
  const Shape& shape = problem.features.shape();
  const std::vector<Index> kept = select_channels(problem, options, context);
  std::vector<Index> columns = columns_at(shape, kept, first_indices(shape.size() / channels_of(shape)));
  std::ranges::sort(columns);
  options.solver = Solver::automatic;
  options.keeps_equations = false;
  options.tuning.prune = 0;
  RidgeFit fit = fit_ridge(with_columns(problem, columns), options, context);

  Tensor<double> weights(problem.outputs(), problem.width());
  for (Index j = 0; j < std::ssize(columns); ++j)
    map(weights).col(columns[j]) = map(fit.head.weights.as<double>()).col(j);
  fit.head.weights = fit.head.weights.is_double() ? Weights{weights} : Weights{weights.cast<float>()};
  fit.solver = Solver::op_elm;
  fit.iterations = std::ssize(kept);
  return fit;
}

}  // namespace celm
