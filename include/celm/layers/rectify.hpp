#pragma once

#include <celm/layers/layer.hpp>

namespace celm {

/// max(x - threshold, 0) on images. If it is two-sided, the maps of max(-x - threshold, 0) follow as further
/// channels.
struct Rectify {
  static constexpr std::string_view name = "rectify";
  double threshold = 0;
  bool two_sided = false;

  void fields(Fields& list) {
    list.option("threshold", threshold, {-1e6, 1e6}, "subtracted first");
    list.option("two_sided", two_sided, "keep the negative responses too, as channels of their own");
  }

  backend::Rectify operation() const { return {threshold, two_sided ? 2 : 1}; }

  Shape output_shape(const Shape& input) const {
    require_image(input, name);
    return {input.height(), input.width(), operation().sides * input.channels()};
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    backend::run<T>({.rectify = operation()}, in, out);
  }
};

extern template Layer::Layer(Rectify);

}  // namespace celm
