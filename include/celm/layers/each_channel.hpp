#pragma once

#include <celm/layers/sequential.hpp>

namespace celm {

/// Runs the same layers on each channel, as an image of its own, and joins their outputs as `Parallel` does. The
/// layers learn from all those images together.
struct EachChannel {
  static constexpr std::string_view name = "each-channel";

  Sequential layers{};

  void fields(Fields& list) { layers.fields(list); }

  Shape output_shape(const Shape& input) const {
    require_image(input, name);
    const Shape one = layers.output_shape(plane_of(input));
    return one.rank() == 3 ? Shape{one.height(), one.width(), input.channels() * one.channels()}
                           : Shape{input.channels() * one.size()};
  }

  void fit(const Dataset& input, const Context& context) {
    const Index channels = input.shape().channels();
    std::vector<Index> originals = first_indices(input.size() * channels);
    for (Index& index : originals) index /= channels;
    Dataset planes = input.subset(originals);
    if (planes.groups.empty()) planes.groups = std::move(originals);
    planes.samples =
        planes.samples.derive(planes.size(), plane_of(input.shape()),
                              [images = planes.samples, channels]<Scalar T>(Indices rows, Batch<T> out) {
                                const Tensor<T> all = images.gather<T>(rows);
                                for (Index i = 0; i < out.size; ++i) {
                                  for (Index p = 0; p < out.shape.size(); ++p)
                                    out.sample(i)[p] = all(i, p * channels + rows[i] % channels);
                                }
                              });
    layers.fit(planes, context);
  }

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
      const MatrixView<T> joined{out.sample(i).data(), pixels, channels * each};
      for (Index c = 0; c < channels; ++c)
        copy(MatrixView<const T>{&outputs(c, 0), pixels, each}, joined.col_range(c * each, each));
    }
  }

 private:
  static Shape plane_of(const Shape& image) { return {image.height(), image.width(), 1}; }
};

extern template Layer::Layer(EachChannel);

}  // namespace celm
