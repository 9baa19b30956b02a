// Which rows the solver holds out to choose lambda.

#pragma once

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include <celm/core/context.hpp>
#include <celm/solvers/problem.hpp>

namespace celm {

/// The rows of positive weight in random order, with each group's rows together. One group of each class comes
/// before all others, so that holding out the last rows leaves no class unlearned.
inline std::vector<Index> shuffled_rows(const Problem& problem, std::uint64_t seed) {
  std::vector<std::pair<std::uint64_t, Index>> keyed;
  for (Index row = 0; row < problem.features.size(); ++row) {
    if (problem.weight(row) > 0)
      keyed.emplace_back(Random::derive(seed, static_cast<std::uint64_t>(problem.group(row))), row);
  }
  std::ranges::sort(keyed);
  std::vector<Index> rows(keyed.size());
  std::ranges::transform(keyed, rows.begin(), [](const auto& entry) { return entry.second; });
  if (problem.labels.empty()) return rows;

  std::set<Index> classes;
  std::set<Index> first_groups;
  for (const Index row : rows) {
    if (classes.insert(problem.labels[row]).second) first_groups.insert(problem.group(row));
  }
  std::stable_partition(rows.begin(), rows.end(),
                        [&](Index row) { return first_groups.contains(problem.group(row)); });
  return rows;
}

/// The count nearest to `wanted` of last rows that splits no group and leaves a row of every class, or 0 if there
/// is none.
inline Index whole_groups_at_end(const Problem& problem, Indices rows, Index wanted) {
  const Index count = std::ssize(rows);
  Index needed = 1;
  std::set<Index> classes;
  for (Index i = 0; i < count && !problem.labels.empty(); ++i) {
    if (classes.insert(problem.labels[rows[i]]).second) needed = i + 1;
  }
  for (Index offset = 0; offset < count; ++offset) {
    for (const Index border : {count - wanted - offset, count - wanted + offset}) {
      if (border >= needed && border < count && problem.group(rows[border - 1]) != problem.group(rows[border]))
        return count - border;
    }
  }
  return 0;
}

/// About a fifth of the rows, or 10,000 if that is less.
inline Index usual_holdout_size(Index rows) { return std::clamp<Index>(rows / 5, 1, 10'000); }

/// How many of the last rows to hold out.
inline Index holdout_size(const Problem& problem, Indices rows) {
  return whole_groups_at_end(problem, rows, usual_holdout_size(std::ssize(rows)));
}

/// The samples that the solver will not hold out. A layer that copies samples or reads labels should learn from
/// these alone: a held-out sample that is also a landmark is unlike any new one, and misleads the choice of lambda.
inline std::vector<Index> fitting_rows(const Dataset& data, const Context& context) {
  const Problem problem{.features = data.samples,
                        .targets = {},
                        .weights = data.weights,
                        .groups = data.groups,
                        .labels = data.labels};
  std::vector<Index> rows = shuffled_rows(problem, context.split_seed);
  rows.resize(rows.size() - holdout_size(problem, rows));
  return rows;
}

}  // namespace celm
