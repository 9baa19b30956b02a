#pragma once

#include <celm/layers/sequential.hpp>

namespace celm {

/// Improves convolutions by carrying the head's targets back, after Kim et al. (2017). `layers` may hold
/// convolutions of stride 1 without padding, `Activate` with ReLU, and `MeanPool` whose windows do not overlap.
///
/// A sweep fits a head B, and wishes the features F to move by (T - FB)(B^T B)^-1 B^T. Pooling spreads a wish over
/// its window, and ReLU keeps it where it is active. A convolution passes it on through the ridge decoder from its
/// outputs to its patches, and its filters move along the ridge fit of the wishes to the patches, until its outputs
/// have changed by `step` of their spread. A sweep that does not lower the held-out loss is undone, and halves the
/// step.
struct TargetPropagation {
  static constexpr std::string_view name = "target-propagation";

  Sequential layers{};
  Index sweeps = 6;
  double step = 0.2;
  Index samples = 8000;

  void fields(Fields& list) {
    layers.fields(list);
    list.option("sweeps", sweeps, {0, 1000}, "0 leaves the filters as their banks made them");
    list.option("step", step, {1e-6, 10}, "of the first sweep");
    list.option("samples", samples, {10, 1e9}, "most random samples to learn from");
  }

  Shape output_shape(const Shape& input) const { return layers.output_shape(input); }

  void fit(const Dataset& input, const Context& context);

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    layers.apply(in, out);
  }
};

extern template Layer::Layer(TargetPropagation);

}  // namespace celm
