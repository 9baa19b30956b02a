#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include <celm/filters/drawn.hpp>

namespace celm {

/// exp(-(u^2 + v^2 / 4) / (2 sigma^2)) cos(2 pi u / wavelength + phase), with u across the stripes and v along
/// them, sigma = 0.56 wavelengths, zero mean and length 1. Every channel gets the same filter.
///
/// The filters run through the orientations, then the odd and the even phase, then wavelengths that fall evenly in
/// ratio from the filter's side towards 2 pixels.
struct GaborFilters {
  static constexpr std::string_view name = "gabor";

  Index count = 16;
  Index size = 7;
  Index orientations = 8;

  void fields(Fields& list) {
    list_filter_options(list, count, size);
    list.option("orientations", orientations, {1, 360}, "angles in half a turn");
  }

  Tensor<double> make(const Dataset& images, const Context& /*context*/) const {
    using std::numbers::pi;
    if (size < 3) throw UsageError("gabor: size is ", size, " but must be at least 3");

    const Index angles = std::min(orientations, count);
    const auto scales = static_cast<double>(divide_up(count, 2 * angles));
    const auto side = static_cast<double>(size);
    return draw_bank(count, size, images.shape().channels(), [&](Index f, double x, double y) {
      const Index scale = f / angles / 2;
      const double wavelength = side * std::pow(2 / side, static_cast<double>(scale) / scales);
      const double angle = pi * static_cast<double>(f % angles) / static_cast<double>(angles);
      const double phase = f / angles % 2 == 0 ? -pi / 2 : 0;
      const double u = (x * std::cos(angle) + y * std::sin(angle)) / wavelength;
      const double v = (y * std::cos(angle) - x * std::sin(angle)) / wavelength;
      return std::exp(-(u * u + v * v / 4) / (2 * 0.56 * 0.56)) * std::cos(2 * pi * u + phase);
    });
  }
};

extern template FilterBank::FilterBank(const GaborFilters&);

}  // namespace celm
