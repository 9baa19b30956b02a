#pragma once

#include <celm/backend/operations.hpp>
#include <celm/data/source.hpp>
#include <celm/solvers/principal.hpp>

namespace celm {

/// Spherical k-means (Coates and Ng 2012), from the first `count` points on: each point joins the centre with which
/// it has the largest product, and each centre moves to the unit vector along its points' sum, weighted by those
/// products. If `is_two_sided`, x and -x count as the same point.
inline Tensor<float> spherical_k_means(const Tensor<float>& points, Index count, Index rounds, bool is_two_sided) {
  auto centres = Tensor<float>::from(points.view().row_range(0, count));
  std::vector<Index> nearest(points.rows());
  std::vector<float> products(points.rows());
  for (Index round = 0; round < rounds; ++round) {
    normalise_rows(centres);
    const backend::Dense dense{.weights = centres};
    parallel_ranges(points.rows(), 96, [&](Index first, Index length) {
      auto all = Tensor<float>::uninitialized({length, count});
      backend::run<float>(dense, points.view().row_range(first, length), all.view());
      for (Index i = 0; i < length; ++i) {
        const auto row = all.view().row(i);
        const float highest = map(row).maxCoeff();
        const float lowest = is_two_sided ? map(row).minCoeff() : 0;
        products[first + i] = is_two_sided && -lowest > highest ? lowest : highest;
        nearest[first + i] = std::find(row.begin(), row.end() - 1, products[first + i]) - row.begin();
      }
    });
    for (Index i = 0; i < points.rows(); ++i)
      map(centres.view().row(nearest[i])) += products[i] * map(points.view().row(i));
  }
  normalise_rows(centres);
  return centres;
}

/// The best of several runs on unit vectors. Each starts from points drawn in proportion to their squared distance
/// from those before (Arthur and Vassilvitskii 2007).
inline Tensor<float> best_k_means(const Tensor<float>& points, Index count, Random random) {
  constexpr int runs = 10;
  std::pair<float, Tensor<float>> best{std::numeric_limits<float>::lowest(), {}};
  for (int run = 0; run < runs; ++run) {
    std::vector<Index> order = first_indices(points.rows());
    std::vector<double> gaps(points.rows(), 2);
    std::vector<double> sums(points.rows());
    for (Index k = 0; k < count; ++k) {
      std::partial_sum(gaps.begin(), gaps.end(), sums.begin());
      const Index drawn =
          std::lower_bound(sums.begin(), sums.end() - 1, random.uniform(0, sums.back())) - sums.begin();
      std::iter_swap(order.begin() + k, std::ranges::find(order, drawn));
      const auto cosines = backend::product<float>(points, backend::transposed(points.view().row_range(drawn, 1)));
      map(std::span{gaps}) = map(std::span{gaps}).min(1 - map(cosines.values()).cast<double>()).max(0);
    }
    Tensor<float> centres = spherical_k_means(points.pick(order), count, 30, false);
    const float fit = map(backend::product<float>(points, backend::transposed(centres))).rowwise().maxCoeff().sum();
    if (fit > best.first) best = {fit, std::move(centres)};
  }
  return std::move(best.second);
}

}  // namespace celm
