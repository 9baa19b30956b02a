#pragma once

#include <celm/layers/layer.hpp>

namespace celm {

/// sqrt(1e-4 + the sum of squares) over the (2 radius + 1)^2 pixels around every `stride`-th one, with zeros
/// outside the map. At stride 1 this is ELM-LRF's pooling, and keeps the size.
struct SqrtPool {
  static constexpr std::string_view name = "sqrt-pool";

  Index radius = 3;
  Index stride = 1;

  void fields(Fields& list) {
    list.option("radius", radius, {0, 512}, "reach of the window from its centre");
    list.option("stride", stride, {1, 512}, "step between outputs");
  }

  backend::Pool operation() const { return {backend::Pool::Kind::sqrt, {2 * radius + 1, stride, radius}}; }
  Shape output_shape(const Shape& input) const {
    return operation().window.output_shape(input, input.channels(), name);
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    backend::run<T>({.pool = operation()}, in, out);
  }
};

/// Reduces each channel over a square window.
template <backend::Pool::Kind Kind>
struct WindowPool {
  static constexpr std::string_view name = Kind == backend::Pool::Kind::max ? "max-pool" : "mean-pool";

  Index size = 2;
  Index stride = 2;
  Index padding = 0;

  void fields(Fields& list) {
    list.option("size", size, {1, 1024}, "side of the window");
    list.option("stride", stride, {1, 1024}, "step between outputs");
    list.option("padding", padding, {0, static_cast<double>(size - 1)},
                "how far the window may hang over the edge");
  }

  backend::Pool operation() const { return {Kind, {size, stride, padding}}; }
  Shape output_shape(const Shape& input) const {
    return operation().window.output_shape(input, input.channels(), name);
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    backend::run<T>({.pool = operation()}, in, out);
  }
};

/// The largest value inside the map.
using MaxPool = WindowPool<backend::Pool::Kind::max>;

/// The mean, with zeros outside the map.
using MeanPool = WindowPool<backend::Pool::Kind::mean>;

}  // namespace celm
