#pragma once

#include <celm/core/eigen.hpp>
#include <celm/layers/sequential.hpp>

namespace celm {

/// What becomes of several outputs of one shape.
enum class Merge { join, mean, max };

constexpr auto names_of(Merge) { return std::to_array<std::string_view>({"join", "mean", "max"}); }

/// Runs the same layers on each channel, as an image of its own, and joins their outputs as `Parallel` does. The
/// layers learn from all those images together. Where the channels are views of one object, the mean or the largest
/// of their outputs does not depend on their order.
struct EachChannel {
  static constexpr std::string_view name = "each-channel";

  Sequential layers{};
  Merge merge = Merge::join;

  void fields(Fields& list) {
    layers.fields(list);
    list.option("merge", merge, "of the channels' outputs");
  }

  Shape output_shape(const Shape& input) const {
    require_image(input, name);
    const Shape one = layers.output_shape(plane_of(input));
    if (merge != Merge::join) return one;
    return one.rank() == 3 ? Shape{one.height(), one.width(), input.channels() * one.channels()}
                           : Shape{input.channels() * one.size()};
  }

  void fit(const Dataset& input, const Context& context);

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    const Index channels = in.shape.channels();
    if (channels == 1 || in.size == 0)
      return layers.apply<T>({in.data, in.size, plane_of(in.shape)},
                             {out.data, out.size, layers.output_shape(plane_of(in.shape))});
    auto planes = Tensor<T>::uninitialized(plane_of(in.shape).times(channels));
    auto outputs = Tensor<T>::uninitialized(layers.output_shape(plane_of(in.shape)).times(channels));
    const Index pixels = out.shape.rank() == 3 ? out.shape.height() * out.shape.width() : 1;
    const Index each = outputs.cols() / pixels;
    for (Index i = 0; i < in.size; ++i) {
      copy_transposed(MatrixView<const T>{in.sample(i).data(), planes.cols(), channels}, planes.view());
      layers.apply<T>(planes.batch(), outputs.batch());
      if (merge != Merge::join) {
        reduce<T>(outputs, out.sample(i));
        continue;
      }
      const MatrixView<T> joined{out.sample(i).data(), pixels, channels * each};
      for (Index c = 0; c < channels; ++c)
        copy(MatrixView<const T>{&outputs(c, 0), pixels, each}, joined.col_range(c * each, each));
    }
  }

 private:
  template <Scalar T>
  void reduce(const Tensor<T>& outputs, std::span<T> out) const {
    if (merge == Merge::max) {
      map(out) = map(outputs).colwise().maxCoeff();
    } else {
      map(out) = map(outputs).colwise().mean();
    }
  }

  static Shape plane_of(const Shape& image) { return {image.height(), image.width(), 1}; }
};

extern template Layer::Layer(EachChannel);

}  // namespace celm
