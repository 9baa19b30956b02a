#pragma once

#include <celm/filters/bank.hpp>
#include <celm/layers/layer.hpp>
#include <celm/solvers/affine.hpp>

namespace celm {

/// Correlation with a bank of filters, each of which spans all channels and makes one map.
struct Convolution {
  static constexpr std::string_view name = "convolution";

  Filters filters{};
  Index stride = 1;
  Index padding = 0;
  bool standardized = false;
  bool rounded = false;
  Weights weights{};  ///< count x size x size x channels, once fitted
  Weights bias{};

  void fields(Fields& list) {
    list.parts("filters", filters.banks);
    list.option("stride", stride, {1, 128}, "step between outputs");
    list.option("padding", padding, {0, 128}, "zeros around the image");
    list.option("standardized", standardized,
                "give each map mean 0, and all together a mean square of 1, on the training data");
    list_rounded_option(list, rounded);
    list.state("weights", weights);
    list.state("bias", bias);
  }

  Shape output_shape(const Shape& input) const { return window().output_shape(input, filters.count(), name); }
  void fit(const Dataset& input, const Context& context);

  backend::Convolve operation() const { return {weights, window(), bias, rounded}; }
  backend::Window window() const { return {filters.size(), stride, padding}; }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    backend::run<T>({.convolve = operation()}, in, out);
  }
};

extern template Layer::Layer(Convolution);

}  // namespace celm
