#pragma once

#include <celm/core/eigen.hpp>
#include <celm/layers/sequential.hpp>

namespace celm {

/// x + scale f(x), for layers f that keep the shape.
struct Residual {
  static constexpr std::string_view name = "residual";

  Sequential layers{};
  double scale = 1;

  void fields(Fields& list) {
    layers.fields(list);
    list.option("scale", scale, {-1e6, 1e6}, "of the layers' output");
  }

  Shape output_shape(const Shape& input) const {
    if (const Shape inner = layers.output_shape(input); inner != input)
      throw UsageError("residual: its layers make ", inner, " of ", input, ", and must keep the shape");
    return input;
  }

  void fit(const Dataset& input, const Context& context) { layers.fit(input, context); }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    layers.apply(in, out);
    map(out.values()) = map(in.values()) + static_cast<T>(scale) * map(out.values());
  }
};

extern template Layer::Layer(Residual);

}  // namespace celm
