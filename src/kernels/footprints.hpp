// The filters that resizing uses along each axis.

#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include <celm/backend/operations.hpp>
#include <celm/core/types.hpp>

namespace celm::backend {

/// The input positions, from `first` on, that make one output position.
template <Scalar T>
struct Footprint {
  Index first;
  std::vector<T> weights;
};

inline double filter_at(double distance, Interpolation interpolation) {
  if (interpolation == Interpolation::bilinear) return 1 - distance;
  return distance < 1 ? 1 + distance * distance * (1.5 * distance - 2.5)
                      : 2 - distance * (4 - distance * (2.5 - distance / 2));
}

template <Scalar T>
std::vector<Footprint<T>> footprints(Index from, Index to, Interpolation interpolation = Interpolation::bilinear) {
  const double scale = static_cast<double>(from) / static_cast<double>(to);
  const double unit = std::max(scale, 1.0);
  const double reach = interpolation == Interpolation::bicubic ? 2 * unit : unit;
  std::vector<Footprint<T>> result;
  for (Index i = 0; i < to; ++i) {
    const double centre = (static_cast<double>(i) + 0.5) * scale - 0.5;
    const auto first = std::max<Index>(static_cast<Index>(std::floor(centre - reach)) + 1, 0);
    const auto end = std::min(static_cast<Index>(std::ceil(centre + reach)), from);
    std::vector<T> weights;
    for (Index j = first; j < end; ++j) {
      weights.push_back(static_cast<T>(filter_at(std::abs(static_cast<double>(j) - centre) / unit, interpolation)));
    }
    const T total = std::reduce(weights.begin(), weights.end());
    for (T& weight : weights) weight /= total;
    result.push_back({first, std::move(weights)});
  }
  return result;
}

/// The weighted sum of consecutive pixels.
template <Index Channels, Scalar T>
std::array<T, Channels> blend(const Footprint<T>& footprint, const T* pixels) {
  std::array<T, Channels> sum{};
  pixels += footprint.first * Channels;
  for (const T weight : footprint.weights) {
    for (T& value : sum) value += weight * *pixels++;
  }
  return sum;
}

}  // namespace celm::backend
