// The triangle filter that resizing uses along each axis.

#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include <celm/core/types.hpp>

namespace celm::backend {

/// The input positions, from `first` on, that make one output position.
template <Scalar T>
struct Footprint {
  Index first;
  std::vector<T> weights;
};

template <Scalar T>
std::vector<Footprint<T>> footprints(Index from, Index to) {
  const double scale = static_cast<double>(from) / static_cast<double>(to);
  const double reach = std::max(scale, 1.0);
  std::vector<Footprint<T>> result;
  for (Index i = 0; i < to; ++i) {
    const double centre = (static_cast<double>(i) + 0.5) * scale - 0.5;
    const auto first = std::max<Index>(static_cast<Index>(std::floor(centre - reach)) + 1, 0);
    const auto end = std::min(static_cast<Index>(std::ceil(centre + reach)), from);
    std::vector<T> weights;
    for (Index j = first; j < end; ++j) {
      weights.push_back(static_cast<T>(1 - std::abs(static_cast<double>(j) - centre) / reach));
    }
    const T total = std::reduce(weights.begin(), weights.end());
    for (T& weight : weights) weight /= total;
    result.push_back({first, std::move(weights)});
  }
  return result;
}

/// The weighted sum of consecutive items, each as long as `out`.
template <Scalar T>
void blend(const Footprint<T>& footprint, const T* items, std::span<T> out) {
  std::ranges::fill(out, 0);
  items += footprint.first * out.size();
  for (const T weight : footprint.weights) {
    for (std::size_t i = 0; i < out.size(); ++i) out[i] += weight * items[i];
    items += out.size();
  }
}

}  // namespace celm::backend
