// Which rows the solver holds out to choose lambda.

#pragma once

#include <algorithm>
#include <bit>
#include <set>
#include <utility>
#include <vector>

#include <celm/core/context.hpp>
#include <celm/solvers/problem.hpp>

namespace celm {

/// The places in `rows` at which a class is first seen.
inline std::vector<Index> first_of_each_class(const Problem& problem, Indices rows) {
  if (problem.labels.empty()) return {};
  std::vector<bool> is_seen;
  std::vector<Index> places;
  for (Index i = 0; i < std::ssize(rows); ++i) {
    const Index label = problem.labels[rows[i]];
    if (label >= std::ssize(is_seen)) is_seen.resize(label + 1);
    if (!is_seen[label]) places.push_back(i);
    is_seen[label] = true;
  }
  return places;
}

/// The rows of positive weight in random order, with each group's rows together. One group of each class comes
/// before all others, so that holding out the last rows leaves no class unlearned.
inline std::vector<Index> shuffled_rows(const Problem& problem, std::uint64_t seed) {
  // They are sorted by their groups' random keys. To need no second list, a key's top bits stand above its row.
  const Index size = problem.features.size();
  const auto row_bits = static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(size)) - 1);
  const auto key_of = [&](Index row) {
    return Random::derive(seed, static_cast<std::uint64_t>(problem.group(row)));
  };
  std::vector<Index> rows;
  rows.reserve(size);
  for (Index row = 0; row < size; ++row) {
    if (problem.weight(row) > 0) rows.push_back((static_cast<Index>(key_of(row) >> 1) & ~row_bits) | row);
  }
  std::ranges::sort(rows);
  for (auto run = rows.begin(); run != rows.end();) {  // groups whose top bits are the same must not mix
    const auto end = std::find_if(run, rows.end(), [&](Index entry) { return (entry ^ *run) > row_bits; });
    std::ranges::sort(run, end, {}, [&](Index entry) { return std::pair{key_of(entry & row_bits), entry}; });
    run = end;
  }
  for (Index& row : rows) row &= row_bits;
  if (problem.labels.empty()) return rows;

  std::set<Index> first_groups;
  for (const Index place : first_of_each_class(problem, rows)) first_groups.insert(problem.group(rows[place]));
  const auto comes_first = [&](Index row) { return first_groups.contains(problem.group(row)); };
  std::vector<Index> first;
  std::ranges::copy_if(rows, std::back_inserter(first), comes_first);
  std::erase_if(rows, comes_first);
  rows.insert(rows.begin(), first.begin(), first.end());
  return rows;
}

/// The count nearest to `wanted` of last rows that splits no group and leaves a row of every class, or 0 if there
/// is none.
inline Index whole_groups_at_end(const Problem& problem, Indices rows, Index wanted) {
  const Index count = std::ssize(rows);
  const std::vector<Index> firsts = first_of_each_class(problem, rows);
  const Index needed = firsts.empty() ? 1 : firsts.back() + 1;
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
