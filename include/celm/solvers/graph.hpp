#pragma once

#include <celm/data/sampling.hpp>
#include <celm/solvers/affine.hpp>
#include <celm/solvers/principal.hpp>

namespace celm {

using Edges = std::vector<std::pair<Index, Index>>;

namespace detail {

/// The rows along their leading principal directions, followed by a column of ones.
inline Tensor<float> principal_points(const Source& rows, Random random) {
  constexpr Index max_directions = 63;
  Tensor<float> sample = rows.gather(random_indices(rows.size(), 2048, random));
  const Tensor<float> mean = remove_column_means(sample);
  const auto directions = principal_directions(sample, max_directions, random).vectors.cast<float>();
  Tensor<float> points(rows.size(), directions.rows() + 1);
  rows.visit<float>(first_indices(rows.size()), [&](Index first, Batch<float> chunk) {
    map(chunk.matrix()).rowwise() -= map(mean.values());
    backend::multiply<float>(chunk.matrix(), backend::transposed(directions),
                             points.view().row_range(first, chunk.size).col_range(0, directions.rows()));
  });
  map(points).rightCols(1) = 1;
  return points;
}

/// The highest scores offered so far, with their places, as a heap.
class Nearest {
 public:
  explicit Nearest(Index count) : heap_(count, {std::numeric_limits<float>::lowest(), -1}) {}

  void offer(std::span<const float> scores, Index first) {
    if (map(scores).maxCoeff() <= heap_.front().first) return;
    for (Index j = 0; j < std::ssize(scores); ++j) {
      if (!(scores[j] > heap_.front().first)) continue;
      std::ranges::pop_heap(heap_, std::greater{});
      heap_.back() = {scores[j], first + j};
      std::ranges::push_heap(heap_, std::greater{});
    }
  }

  const auto& found() const { return heap_; }

 private:
  std::vector<std::pair<float, Index>> heap_;
};

}  // namespace detail

/// Joins each row to its nearest neighbours along the 63 leading principal directions. Each pair is listed once.
/// Every row is compared with every other, so time grows with the square of their number.
inline Edges neighbour_graph(const Source& rows, Index neighbours, Random random) {
  constexpr Index tile = 256;
  const Index count = rows.size();
  const Tensor<float> points = detail::principal_points(rows, random);
  Tensor<float> others = points;  // [z, -|z|^2 / 2]: its product with [x, 1] is largest for the nearest z
  for (Index i = 0; i < count; ++i)
    others(i, others.cols() - 1) = -map(points.view().row(i).first(others.cols() - 1)).square().sum() / 2;

  std::vector<detail::Nearest> nearest(count, detail::Nearest{neighbours + 1});
  parallel_ranges(count, tile, [&](Index top, Index height) {
    for (Index first = 0; first < count; first += tile) {
      const auto scores = backend::product<float>(points.view().row_range(top, height),
                                                  backend::transposed(others.view().row_range(first, tile)));
      for (Index i = 0; i < height; ++i) nearest[top + i].offer(scores.view().row(i), first);
    }
  });

  Edges edges;
  for (Index i = 0; i < count; ++i) {
    for (const auto& [score, j] : nearest[i].found()) {
      if (j >= 0 && j != i) edges.emplace_back(std::min(i, j), std::max(i, j));
    }
  }
  std::ranges::sort(edges);
  edges.erase(std::ranges::unique(edges).begin(), edges.end());
  return edges;
}

/// The difference between the two rows of each edge. Their Gram matrix is H^T L H, for the graph's Laplacian L.
inline Source differences(const Source& rows, Edges edges) {
  const Index count = std::ssize(edges);
  return rows.derive(count, rows.shape(),
                     [rows, edges = std::move(edges)]<Scalar T>(Indices indices, Batch<T> out) {
                       std::array<std::vector<Index>, 2> ends;
                       for (const Index edge : indices) {
                         ends[0].push_back(edges[edge].first);
                         ends[1].push_back(edges[edge].second);
                       }
                       rows.read(ends[0], out);
                       map(out.values()) -= map(rows.gather<T>(ends[1]).values());
                     });
}

}  // namespace celm
