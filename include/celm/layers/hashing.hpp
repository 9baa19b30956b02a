// The output stage of PCANet (Chan et al. 2015).

#pragma once

#include <celm/layers/layer.hpp>

namespace celm {

/// One map of whole numbers, whose bit c says whether channel c is above `threshold`.
struct BinaryHash {
  static constexpr std::string_view name = "binary-hash";

  double threshold = 1e-5;

  void fields(Fields& list) {
    list.option("threshold", threshold, {-1e6, 1e6}, "a little above 0 keeps rounding errors out of flat regions");
  }

  static Shape output_shape(const Shape& input) {
    require_image(input, name);
    if (input.channels() > 16) throw UsageError("binary-hash takes at most 16 channels, not ", input.channels());
    return {input.height(), input.width(), 1};
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    const Index bits = in.shape.channels();
    const auto least = static_cast<T>(threshold);
    const T* values = in.data;
    for (T& result : out.values()) {
      int code = 0;
      for (Index bit = 0; bit < bits; ++bit) code |= static_cast<int>(*values++ > least) << bit;
      result = static_cast<T>(code);
    }
  }
};

/// For each block and each channel, how often each whole number below `bins` occurs. Other values are not counted.
struct BlockHistogram {
  static constexpr std::string_view name = "block-histogram";

  Index bins = 256;
  Index size = 7;
  Index stride = 4;

  void fields(Fields& list) {
    list.option("bins", bins, {1, 65536}, "of each histogram");
    list.option("size", size, {1, 1024}, "side of a block");
    list.option("stride", stride, {1, 1024}, "step between blocks");
  }

  Shape output_shape(const Shape& input) const {
    return backend::Window{size, stride}.output_shape(input, input.channels() * bins, name);
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    const Index channels = in.shape.channels();
    const Index length = bins;
    const auto limit = static_cast<T>(bins);
    const Index blocks = out.shape.height() * out.shape.width();
    for (Index block = 0; block < in.size * blocks; ++block) {
      T* const counts = out.data + block * out.shape.channels();
      std::fill_n(counts, out.shape.channels(), 0);
      const auto [row, col] = std::div(block % blocks, out.shape.width());
      const T* const corner = &in.sample(block / blocks)[stride * (row * in.shape.width() + col) * channels];
      for (Index y = 0; y < size; ++y) {
        const T* code = corner + y * in.shape.width() * channels;
        for (Index x = 0; x < size; ++x) {
          for (T* own = counts; own < counts + channels * length; own += length, ++code) {
            if (*code >= 0 && *code < limit) ++own[static_cast<Index>(*code)];
          }
        }
      }
    }
  }
};

extern template Layer::Layer(BinaryHash);
extern template Layer::Layer(BlockHistogram);

}  // namespace celm
