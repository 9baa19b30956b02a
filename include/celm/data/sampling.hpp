#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <celm/core/random.hpp>
#include <celm/data/dataset.hpp>

namespace celm {

/// Up to `count` different indices below `size`, in random order.
inline std::vector<Index> random_indices(Index size, Index count, Random random) {
  std::vector<Index> indices = first_indices(size);
  random.shuffle(indices);
  return {indices.begin(), indices.begin() + std::min(size, count)};
}

/// Up to `count` random samples, in which each class has its share, and at least one sample while there is room.
/// Samples without labels count as one class.
inline std::vector<Index> stratified_indices(const Dataset& data, Index count, Random random) {
  const auto label = [&](Index sample) { return data.labels.empty() ? 0 : data.labels[sample]; };
  std::vector<double> sizes(data.classes.size() + 1);
  for (Index i = 0; i < data.size(); ++i) ++sizes[label(i)];

  // Sample k of a class of n takes its turn at k / n, so every prefix of the order is in proportion.
  std::vector<double> taken(sizes.size());
  std::vector<double> turns(data.size());
  std::vector<Index> order = random_indices(data.size(), data.size(), random);
  for (const Index index : order) turns[index] = taken[label(index)]++ / sizes[label(index)];
  std::ranges::stable_sort(order, {}, [&](Index index) { return turns[index]; });
  order.resize(std::min(data.size(), count));
  std::ranges::sort(order);
  return order;
}

inline Dataset stratified_sample(const Dataset& data, Index count, std::uint64_t seed = 0) {
  return data.subset(stratified_indices(data, count, Random{seed}));
}

}  // namespace celm
