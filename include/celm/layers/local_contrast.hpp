#pragma once

#include <celm/core/eigen.hpp>
#include <celm/layers/channels.hpp>
#include <celm/layers/pooling.hpp>

namespace celm {

/// Local contrast normalisation (Jarrett et al. 2009): v = x - the local mean of x, and then
/// v / sqrt(the local mean of v^2 + floor^2). A local mean takes in all channels, under a Hann window.
struct LocalContrast {
  static constexpr std::string_view name = "local-contrast";
  Index radius = 4;
  double floor = 0.03;

  void fields(Fields& list) {
    list.option("radius", radius, {1, 512}, "reach of the window from its centre");
    list.option("floor", floor, {1e-6, 1e6}, "contrast below which a region stays faint");
  }

  static Shape output_shape(const Shape& input) {
    require_image(input, name);
    return input;
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    const Index pixels = in.shape.height() * in.shape.width();
    const Shape shape{in.shape.height(), in.shape.width(), 1};
    const backend::Fused smooth{.pool = SmoothPool{2 * radius + 1, 1, radius}.operation()};
    const Index group =
        std::clamp<Index>(8192 / in.shape.size(), 1, std::max<Index>(in.size, 1));  // that stays in cache
    auto sums = Tensor<T>::uninitialized(shape.times(group));
    auto means = Tensor<T>::uninitialized(shape.times(group));
    // What makes a mean of a sum over the channels and over the part of the window that lies inside.
    auto shares = Tensor<T>::uninitialized(shape.times(1));
    map(sums) = static_cast<T>(in.shape.channels());
    backend::run<T>(smooth, sums.batch().range(0, 1), shares.batch());
    map(shares) = map(shares).inverse();

    for (Index first = 0; first < in.size; first += group) {
      const MatrixView<const T> x = pixels_of(in.range(first, group));
      const MatrixView<T> v = pixels_of(out.range(first, group));
      const Batch<T> local = means.batch().range(0, x.rows / pixels);
      const auto take_means = [&] {
        backend::run<T>(smooth, sums.batch().range(0, local.size), local);
        for (Index i = 0; i < local.size; ++i) map(local.sample(i)) *= map(shares.values());
      };
      for_each_pixel(x, v, [total = sums.data()](Index p, auto from, auto /*to*/) { total[p] = from.sum(); });
      take_means();
      for_each_pixel(x, v, [total = sums.data(), mean = local.data](Index p, auto from, auto to) {
        to = from - mean[p];
        total[p] = to.square().sum();
      });
      take_means();
      map(local.values()) += static_cast<T>(floor * floor);
      backend::activate(Activation::sqrt, local.values());  // Eigen's root would depend on the place in the batch
      map(local.values()) = map(local.values()).inverse();
      for_each_pixel(x, v, [scale = local.data](Index p, auto /*from*/, auto to) { to *= scale[p]; });
    }
  }
};

extern template Layer::Layer(LocalContrast);

}  // namespace celm
