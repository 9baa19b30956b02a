#pragma once

#include <celm/filters/drawn.hpp>

namespace celm {

/// Radial basis functions: Gaussian bumps at random places, from a tenth to a third of the side wide.
struct RadialFilters {
  static constexpr std::string_view name = "radial";

  Index count = 8;
  Index size = 5;

  void fields(Fields& list) { list_filter_options(list, count, size); }

  Tensor<double> make(const Dataset& images, const Context& context) const {
    const auto side = static_cast<double>(size);
    return draw_bank(count, size, images.shape().channels(), [&](Index f, double x, double y) {
      Random random = context.part(f).random();
      const std::array bump{random.uniform(-0.4, 0.4), random.uniform(-0.4, 0.4), random.uniform(0.1, 0.33)};
      return std::exp(-std::pow(std::hypot(x / side - bump[0], y / side - bump[1]) / bump[2], 2) / 2);
    });
  }
};

extern template FilterBank::FilterBank(const RadialFilters&);

}  // namespace celm
