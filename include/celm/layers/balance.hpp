#pragma once

#include <celm/backend/operations.hpp>
#include <celm/layers/layer.hpp>

namespace celm {

/// Multiplies by one number, so that the training samples lie at a root mean square distance of `weight` from
/// their mean. At the end of each branch, it sets how much the branches count when they are joined.
struct Balance {
  static constexpr std::string_view name = "balance";
  double weight = 1;
  bool per_pixel = false;
  Weights factor{};

  void fields(Fields& list) {
    list.option("weight", weight, {0, 1e6}, "the spread of the output");
    list.option("per_pixel", per_pixel, "measure the spread of pixels, and not of whole samples");
    list.state("factor", factor);
  }

  Shape output_shape(const Shape& input) const {
    if (per_pixel) require_image(input, name);
    return input;
  }

  void fit(const Dataset& input, const Context& context);

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    backend::scale(in.values(), factor.expect({1}).as<T>()[0], out.values());
  }
};

extern template Layer::Layer(Balance);

}  // namespace celm
