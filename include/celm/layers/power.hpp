#pragma once

#include <celm/core/eigen.hpp>
#include <celm/layers/activate.hpp>

namespace celm {

/// Power normalisation, sign(x) |x|^exponent, which keeps a few strong responses from drowning the others.
struct Power {
  static constexpr std::string_view name = "power";
  double exponent = 0.5;

  void fields(Fields& list) { list.option("exponent", exponent, {0.01, 4}, "of each magnitude"); }
  static Shape output_shape(const Shape& input) { return input; }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    if (exponent == 0.5) return Activate{Activation::sqrt}.apply(in, out);
    backend::power(in.values(), static_cast<T>(exponent), out.values());
  }
};

extern template Layer::Layer(Power);

}  // namespace celm
