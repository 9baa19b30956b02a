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
    backend::standardise<T>(in.matrix(), out.matrix());
  }
};

extern template Layer::Layer(Standardize);

}  // namespace celm
