#pragma once

#include <celm/core/eigen.hpp>
#include <celm/layers/layer.hpp>

namespace celm {

/// Makes a table's columns comparable, whatever their units: each loses its mean, and is divided by its standard
/// deviation. That is taken to be at least a sixth of its range, so that a column with a few values among zeros
/// does not drown the others. A constant column becomes zeros.
struct ScaleColumns {
  static constexpr std::string_view name = "scale-columns";

  Weights means{};
  Weights factors{};

  void fields(Fields& list) {
    list.state("means", means);
    list.state("factors", factors);
  }

  static Shape output_shape(const Shape& input) { return input; }

  void fit(const Dataset& input, const Context& /*context*/);

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    const auto row = [&](const Weights& values) {
      return map(values.expect({in.shape.size()}).template as<T>().values());
    };
    map(out.matrix()) = (map(in.matrix()).rowwise() - row(means)).rowwise() * row(factors);
  }
};

extern template Layer::Layer(ScaleColumns);

}  // namespace celm
