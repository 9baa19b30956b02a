#pragma once

#include <numbers>

#include <celm/filters/drawn.hpp>

namespace celm {

/// Shapes drawn with a soft pen, after McDonnell and Vladusich (2015): three rings of growing radius around the
/// middle, and then by turns a bar and a corner beside the middle, at evenly spaced angles.
struct StrokeFilters {
  static constexpr std::string_view name = "stroke";

  Index count = 43;
  Index size = 7;

  void fields(Fields& list) { list_filter_options(list, count, size); }

  Tensor<double> make(const Dataset& images, const Context& /*context*/) const {
    constexpr Index rings = 3;
    const double reach = static_cast<double>(size) / 2;
    const auto pen = [](double distance) { return std::exp(-distance * distance / 1.5); };
    return draw_bank(count, size, images.shape().channels(), [&](Index f, double x, double y) {
      if (f < rings) return pen(std::hypot(x, y) - reach * static_cast<double>(f) / rings);
      const Index turn = (f - rings) / 2;
      const double angle =
          2 * std::numbers::pi * static_cast<double>(turn) / static_cast<double>(divide_up(count - rings, 2));
      const double u = x * std::cos(angle) + y * std::sin(angle) + reach / 3;
      const double v = y * std::cos(angle) - x * std::sin(angle) + reach / 3;
      const auto to_ray = [](double along, double across) { return std::hypot(std::min(along, 0.0), across); };
      return pen((f - rings) % 2 == 0 ? u : std::min(to_ray(u, v), to_ray(v, u)));
    });
  }
};

extern template FilterBank::FilterBank(const StrokeFilters&);

}  // namespace celm
