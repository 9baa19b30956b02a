// Images are compared by the gradients of a 12x12 grey copy, which ignore brightness, contrast, noise and
// compression. Their distance is 1 - the cosine. Only those in one leaf of a random projection tree are compared.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <string_view>
#include <utility>

#include <celm/backend/operations.hpp>
#include <celm/backend/products.hpp>
#include <celm/core/eigen.hpp>
#include <celm/core/random.hpp>
#include <celm/data/duplicates.hpp>

namespace celm {
namespace {

constexpr Index grid_side = 12;
constexpr Index sketch_size = 2 * grid_side * (grid_side - 1);
constexpr Index leaf_size = 512;
constexpr int trees = 4;

using Sketches = Tensor<std::int8_t>;
using Pairs = std::vector<std::pair<Index, Index>>;

class DisjointSets {
 public:
  explicit DisjointSets(Index count) : parents_(first_indices(count)) {}

  Index root(Index item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }
  void join(Index a, Index b) {
    const Index low = std::min(root(a), root(b));
    parents_[std::max(root(a), root(b))] = low;
  }

 private:
  std::vector<Index> parents_;
};

Sketches sketch(const Source& images) {
  const Index channels = images.shape().channels();
  Sketches sketches(images.size(), sketch_size);
  const Source small =
      images.transformed({grid_side, grid_side, channels}, [](auto in, auto out) { backend::resize(in, out); });
  small.visit<float>(first_indices(images.size()), [&](Index first, Batch<float> chunk) {
    Tensor<float> grey(grid_side, grid_side);
    Tensor<float> slopes(2 * grid_side, grid_side - 1);
    for (Index i = 0; i < chunk.size; ++i) {
      map(grey.values()) = map(MatrixView<float>{chunk.sample(i).data(), grid_side * grid_side, channels})
                               .rowwise()
                               .mean()
                               .transpose();
      map(slopes).topRows(grid_side) = map(grey).rightCols(grid_side - 1) - map(grey).leftCols(grid_side - 1);
      map(slopes).bottomRows(grid_side) =
          (map(grey).bottomRows(grid_side - 1) - map(grey).topRows(grid_side - 1)).transpose();
      const float steepest = map(slopes).abs().maxCoeff();
      if (steepest > 1e-5F * map(grey).abs().maxCoeff())
        map(sketches.view().row(first + i)) = (map(slopes.values()) / steepest * 127).round().cast<std::int8_t>();
    }
  });
  return sketches;
}

/// Halves the samples along the line between two random ones, until the parts are leaves.
void split(const Sketches& sketches, std::span<Index> samples, Random& random, std::vector<Indices>& leaves) {
  const Index count = std::ssize(samples);
  if (count <= leaf_size) {
    leaves.emplace_back(samples);
    return;
  }
  const auto a = sketches.view().row(samples[random.below(count)]);
  const auto b = sketches.view().row(samples[random.below(count)]);
  std::vector<std::pair<int, Index>> keyed;
  for (const Index sample : samples) {
    const auto x = sketches.view().row(sample);
    int along = 0;
    for (Index k = 0; k < sketch_size; ++k)
      along += static_cast<std::int16_t>(a[k] - b[k]) * static_cast<std::int16_t>(x[k]);
    keyed.emplace_back(along, sample);
  }
  std::ranges::sort(keyed);
  std::ranges::transform(keyed, samples.begin(), [](const auto& entry) { return entry.second; });
  split(sketches, samples.first(count / 2), random, leaves);
  split(sketches, samples.subspan(count / 2), random, leaves);
}

/// How near counts as a duplicate depends on how crowded the place is: different handwritten ones are more alike
/// than two shots of one horse. With r the distance within which a tenth of the leaf lies, the limit is 0.7 r^3,
/// and at least 0.01.
Pairs duplicates_in(const Sketches& sketches, Indices leaf) {
  const Index count = std::ssize(leaf);
  Tensor<float> units(count, sketch_size);
  for (Index i = 0; i < count; ++i) copy(sketches.view().row_range(leaf[i], 1), units.view().row_range(i, 1));
  backend::normalise<float>(units.batch(), 0, 1, units.batch());
  Tensor<float> distances = backend::product<float>(units, backend::transposed(units));
  map(distances) = 1 - map(distances);

  std::vector<float> limits;
  std::vector<float> row(std::min<Index>(count, 100));  // a sample of the distances will do
  const Index taken = std::ssize(row);
  const auto crowd = row.begin() + std::min(std::max<Index>(taken / 10, 8), taken - 1);
  for (Index i = 0; i < count; ++i) {
    for (Index k = 0; k < taken; ++k) row[k] = distances(i, k * count / taken);
    std::ranges::nth_element(row, crowd);
    limits.push_back(std::clamp(0.7F * *crowd * *crowd * *crowd, 0.01F, 0.25F));
  }
  DisjointSets sets{count};
  Pairs pairs;
  for (Index i = 0; i < count; ++i) {
    for (Index j = 0; j < i; ++j) {
      if (distances(i, j) < std::min(limits[i], limits[j])) sets.join(i, j);
    }
  }
  for (Index i = 0; i < count; ++i) pairs.emplace_back(leaf[i], leaf[sets.root(i)]);
  return pairs;
}

void join_similar_images(const Source& images, DisjointSets& sets) {
  const Sketches sketches = sketch(images);
  std::vector<Pairs> found(images.size() <= leaf_size ? 1 : trees);
  parallel_for(std::ssize(found), [&](Index tree) {
    std::vector<Index> samples = first_indices(images.size());
    std::vector<Indices> leaves;
    Random random{static_cast<std::uint64_t>(tree)};
    split(sketches, samples, random, leaves);
    for (const Indices leaf : leaves) found[tree].append_range(duplicates_in(sketches, leaf));
  });
  for (const Pairs& pairs : found) {
    for (const auto& [a, b] : pairs) sets.join(a, b);
  }
}

template <class Keys>
void join_equal(const Keys& keys, DisjointSets& sets) {
  const std::vector<Index> firsts = number_alike(keys);
  for (Index i = 0; i < std::ssize(keys); ++i) sets.join(i, firsts[i]);
}

}  // namespace

std::vector<std::size_t> hash_each(const Source& rows) {
  std::vector<std::size_t> result(rows.size());
  rows.visit<double>(first_indices(rows.size()), [&](Index first, Batch<double> chunk) {
    for (Index i = 0; i < chunk.size; ++i) {
      result[first + i] = std::hash<std::string_view>{}(
          {reinterpret_cast<const char*>(chunk.sample(i).data()), chunk.sample(i).size_bytes()});
    }
  });
  return result;
}

std::vector<Index> groups_with_duplicates(const Dataset& data) {
  if (data.empty()) return {};
  DisjointSets sets{data.size()};
  join_equal(data.groups, sets);
  if (data.shape().rank() == 3) {
    join_similar_images(data.samples, sets);
  } else {
    join_equal(hash_each(data.samples), sets);
  }
  std::vector<Index> groups = first_indices(data.size());
  for (Index& group : groups) group = sets.root(group);
  return groups == first_indices(data.size()) ? std::vector<Index>{} : groups;
}

}  // namespace celm
