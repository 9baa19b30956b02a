#pragma once

#include <celm/layers/channels.hpp>
#include <celm/layers/pooling.hpp>

namespace celm {

/// Stochastic pooling (Zeiler and Fergus 2013), of magnitudes a. In training each window gives one of its values,
/// drawn with probability a / sum(a). In prediction it gives their expectation, sum(a^2) / sum(a).
struct StochasticPool {
  static constexpr std::string_view name = "stochastic-pool";

  MeanPool window{};

  void fields(Fields& list) { window.fields(list); }

  Shape output_shape(const Shape& input) const { return window.output_shape(input); }

  Dataset fit(const Dataset& input, const Context& context) const;

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    const backend::Pool pool = window.operation();
    backend::run<T>({.activation = Activation::square, .pool = pool}, in, out);
    const backend::Fused pool_both_signs{.rectify = backend::Rectify{.sides = 2}, .pool = pool};
    auto sums = Tensor<T>::uninitialized({1, out.shape.height(), out.shape.width(), 2 * out.shape.channels()});
    for (Index i = 0; i < in.size; ++i) {
      backend::run<T>(pool_both_signs, in.range(i, 1), sums.batch());
      for_each_pixel<T>(pixels_of(sums.batch()), pixels_of(out.range(i, 1)),
                        []<class Pixel>(Index /*pixel*/, Pixel positive, auto squares) {
                          squares /= (positive + Pixel{positive.data() + positive.size(), positive.size()})
                                         .max(std::numeric_limits<T>::min());
                        });
    }
  }

 private:
  /// Each output has a random share of its window's sum left to pass, and keeps the value at which that runs out.
  template <Scalar T>
  void draw(Batch<const T> in, Batch<T> out, Random random) const {
    const Index channels = in.shape.channels();
    auto values = Tensor<T>::uninitialized(in.shape.times(1));
    auto left = Tensor<T>::uninitialized(out.shape.times(1));
    map(values.values()) = map(in.values()).abs();
    window.apply<T>(values.batch(), left.batch());
    for (T& sum : left.values())
      sum *= static_cast<T>(static_cast<double>(window.size * window.size) * random.uniform());
    std::ranges::fill(out.values(), 0);
    for (Index place = 0; place < out.shape.height() * out.shape.width(); ++place) {
      for (Index tap = 0; tap < window.size * window.size; ++tap) {
        const Index y = place / out.shape.width() * window.stride - window.padding + tap / window.size;
        const Index x = place % out.shape.width() * window.stride - window.padding + tap % window.size;
        if (y < 0 || x < 0 || y >= in.shape.height() || x >= in.shape.width()) continue;
        const T* const pixel = &values[(y * in.shape.width() + x) * channels];
        T* const rest = &left[place * channels];
        T* const kept = out.data + place * channels;
        for (Index c = 0; c < channels; ++c) {
          kept[c] = rest[c] >= 0 ? pixel[c] : kept[c];
          rest[c] -= pixel[c];
        }
      }
    }
  }
};

extern template Layer::Layer(StochasticPool);

}  // namespace celm
