#pragma once

#include <celm/filters/bank.hpp>
#include <celm/layers/layer.hpp>

namespace celm {

/// Correlation with a bank of filters, each of which spans all channels and makes one map.
struct Convolution {
  static constexpr std::string_view name = "convolution";

  Filters filters{};
  Index stride = 1;
  Index padding = 0;
  Weights weights{};  ///< count x size x size x channels, once fitted

  void fields(Fields& list) {
    list.parts("filters", filters.banks);
    list.option("stride", stride, {1, 128}, "step between outputs");
    list.option("padding", padding, {0, 128}, "zeros around the image");
    list.state("weights", weights);
  }

  Shape output_shape(const Shape& input) const { return window().output_shape(input, filters.count(), name); }
  void fit(const Dataset& input, const Context& context) { weights = context.keep(filters.make(input, context)); }
  backend::Convolve operation() const { return {weights, window()}; }
  backend::Window window() const { return {filters.size(), stride, padding}; }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    backend::run<T>({.convolve = operation()}, in, out);
  }
};

}  // namespace celm
