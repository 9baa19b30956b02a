#pragma once

#include <cmath>

#include <celm/core/eigen.hpp>
#include <celm/layers/layer.hpp>

namespace celm {

/// Gives each sample mean 0 and variance 1 over its own values. A flat sample becomes zeros.
struct Standardize {
  static constexpr std::string_view name = "standardize";

  static Shape output_shape(const Shape& input) { return input; }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    for (Index i = 0; i < in.size; ++i) {
      auto x = map(out.sample(i));
      x = map(in.sample(i)) - in.sample(i)[0];  // exact for a flat sample, which its rounded mean is not
      x -= x.mean();
      if (const T spread = std::sqrt(x.square().mean()); spread > 0) x /= spread;
    }
  }
};

extern template Layer::Layer(Standardize);

}  // namespace celm
