#pragma once

#include <cmath>
#include <numbers>
#include <vector>

#include <celm/core/eigen.hpp>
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

  backend::Pool operation() const {
    return {backend::Pool::Kind::root_of_squares, {2 * radius + 1, stride, radius}};
  }
  Shape output_shape(const Shape& input) const {
    return operation().window.output_shape(input, input.channels(), name);
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    backend::run<T>({.pool = operation()}, in, out);
  }
};

enum class Pooling { max, mean, smooth, smooth_rms };

/// Reduces each channel over a square window.
template <Pooling Kind>
struct WindowPool {
  static constexpr std::string_view name =
      std::array{"max-pool", "mean-pool", "smooth-pool", "smooth-rms-pool"}[static_cast<int>(Kind)];
  Index size = 2;
  Index stride = 2;
  Index padding = 0;

  void fields(Fields& list) {
    list.option("size", size, {1, 1024}, "side of the window");
    list.option("stride", stride, {1, 1024}, "step between outputs");
    list.option("padding", padding, {0, static_cast<double>(size - 1)},
                "how far the window may hang over the edge");
  }

  backend::Pool operation() const {
    using enum backend::Pool::Kind;
    if (Kind == Pooling::max) return {max, {size, stride, padding}};
    std::vector<double> weights(size, 1);
    for (Index i = 0; i < size && Kind != Pooling::mean; ++i) {
      weights[i] = 1 - std::cos(2 * std::numbers::pi * static_cast<double>(i + 1) / static_cast<double>(size + 1));
    }
    map(std::span{weights}) /= map(std::span{weights}).sum();
    return {Kind == Pooling::smooth_rms ? root_of_squares : sum, {size, stride, padding}, std::move(weights)};
  }

  Shape output_shape(const Shape& input) const {
    return operation().window.output_shape(input, input.channels(), name);
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    backend::run<T>({.pool = operation()}, in, out);
  }
};

/// The largest value inside the map.
using MaxPool = WindowPool<Pooling::max>;

/// The mean, with zeros outside the map.
using MeanPool = WindowPool<Pooling::mean>;

/// The mean under a Hann window, which changes gradually as the image shifts. A size of 2 stride + 1 suits it.
using SmoothPool = WindowPool<Pooling::smooth>;

/// sqrt(1e-4 + the mean square under a Hann window).
using SmoothRmsPool = WindowPool<Pooling::smooth_rms>;

extern template Layer::Layer(SqrtPool);
extern template Layer::Layer(MaxPool);
extern template Layer::Layer(MeanPool);
extern template Layer::Layer(SmoothPool);
extern template Layer::Layer(SmoothRmsPool);

}  // namespace celm
