#pragma once

#include <celm/layers/sequential.hpp>

namespace celm {

/// Runs the same layers again and again, until one pixel is left. With a random convolution whose stride is its
/// size, and tanh, it is the random recursive network of Socher et al. (2012). The layers learn from the input.
struct Collapse {
  static constexpr std::string_view name = "collapse";
  Sequential layers{};

  void fields(Fields& list) { layers.fields(list); }

  Shape output_shape(Shape shape) const {
    require_image(shape, name);
    while (shape.size() > shape.channels()) {
      const Shape next = layers.output_shape(shape);
      if (next.rank() != 3 || next.channels() != shape.channels() || next.size() >= shape.size())
        throw UsageError("collapse: its layers make ", next, " of ", shape,
                         ", and must shrink the maps and keep the channels");
      shape = next;
    }
    return shape;
  }

  void fit(const Dataset& input, const Context& context) { layers.fit(input, context); }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    if (in.shape == out.shape) return copy(in.matrix(), out.matrix());
    auto smaller = Tensor<T>::uninitialized(layers.output_shape(in.shape).times(in.size));
    layers.apply(in, smaller.batch());
    apply<T>(smaller.batch(), out);
  }
};

extern template Layer::Layer(Collapse);

}  // namespace celm
