#pragma once

#include <cmath>
#include <numbers>

#include <celm/filters/bank.hpp>

namespace celm {

/// Filters for the output of `Gradient`: g . u - sharpness |g|, for unit vectors u evenly spaced around the circle.
/// Once rectified, each map holds the edges whose gradient lies within acos(sharpness) of its direction.
struct DirectionFilters {
  static constexpr std::string_view name = "direction";
  static constexpr Index size = 1;
  Index count = 16;
  double sharpness = 0.5;

  void fields(Fields& list) {
    list.option("count", count, {1, 360}, "number of directions");
    list.option("sharpness", sharpness, {0, 0.999}, "cosine of the widest angle that a direction answers to");
  }

  Tensor<double> make(const Dataset& /*gradients*/, const Context& /*context*/) const {
    Tensor<double> filters{Shape{count, 1, 1, 3}};
    for (Index f = 0; f < count; ++f) {
      const double angle = 2 * std::numbers::pi * static_cast<double>(f) / static_cast<double>(count);
      std::ranges::copy(std::array{std::cos(angle), std::sin(angle), -sharpness}, &filters(f, 0));
    }
    return filters;
  }
};

extern template FilterBank::FilterBank(const DirectionFilters&);

}  // namespace celm
