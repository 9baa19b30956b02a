#pragma once

#include <celm/core/eigen.hpp>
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
    // The images become the channels of one, which fills the pooling kernel's vectors. A last channel of ones
    // measures how much of the window lies inside.
    const Index pixels = in.shape.height() * in.shape.width();
    Tensor<T> planes(pixels, in.size + 1);
    Tensor<T> means(pixels, in.size + 1);
    map(planes) = 1;
    const auto take_means = [&] {
      const Shape shape{in.shape.height(), in.shape.width(), in.size + 1};
      SmoothPool{2 * radius + 1, 1, radius}.apply<T>({planes.data(), 1, shape}, {means.data(), 1, shape});
      map(means).leftCols(in.size).colwise() /= map(means).col(in.size);
    };
    const auto image = [&](Index i) {
      return map(MatrixView<T>{out.sample(i).data(), pixels, in.shape.channels()});
    };

    std::ranges::copy(in.values(), out.data);
    for (Index i = 0; i < in.size; ++i) map(planes).col(i) = image(i).rowwise().mean();
    take_means();
    for (Index i = 0; i < in.size; ++i) {
      image(i).colwise() -= map(means).col(i);
      map(planes).col(i) = image(i).square().rowwise().mean();
    }
    take_means();
    map(means) += static_cast<T>(floor * floor);
    backend::activate(Activation::sqrt, means.values());  // Eigen's root would depend on the place in the batch
    for (Index i = 0; i < in.size; ++i) image(i).colwise() /= map(means).col(i);
  }
};

extern template Layer::Layer(LocalContrast);

}  // namespace celm
