#pragma once

// Convolution and pooling in three dimensions, by the kernels for images.

#include <celm/layers/convolution.hpp>
#include <celm/layers/pooling.hpp>

namespace celm {

/// A volume is depth x height x width x channels. Three axes stand for a volume of one channel.
inline Shape as_volume(const Shape& shape, std::string_view user) {
  if (shape.rank() == 3) return {shape[0], shape[1], shape[2], 1};
  if (shape.rank() != 4)
    throw Error(user, " needs volumes of depth x height x width, with or without channels, but its input is ",
                shape);
  return shape;
}

/// Correlation with cubic filters. It is the plain convolution of a slab of slices whose voxels are stacked as
/// channels, so it takes any filter bank.
struct VolumeConvolution {
  static constexpr std::string_view name = "volume-convolution";
  Convolution slabs{};  ///< its size, stride and padding hold for the depth too

  void fields(Fields& list) { slabs.fields(list); }

  Shape output_shape(const Shape& input) const {
    const Shape volume = as_volume(input, name);
    const Index depth = slabs.window().output_shape({volume[0], volume[1], 1}, 1, name)[0];
    return slabs.output_shape(slab_shape(volume)).times(depth);
  }

  void fit(const Dataset& input, const Context& context);

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    const Shape volume = as_volume(in.shape, name);
    const Index depth = out.shape[0];
    auto all = Tensor<T>::uninitialized(slab_shape(volume).times(in.size > 0 ? depth : 0));
    if (in.size == 0) slabs.apply<T>(all.batch(), {.shape = out.shape.item()});  // which checks the weights
    for (Index i = 0; i < in.size; ++i) {
      for (Index z = 0; z < depth; ++z) read_slab<T>(in.sample(i), volume, z, all.view().row(z));
      slabs.apply<T>(all.batch(), {out.sample(i).data(), depth, out.shape.item()});
    }
  }

 private:
  Shape slab_shape(const Shape& volume) const { return {volume[1], volume[2], slabs.filters.size() * volume[3]}; }

  /// The slices that output number `z` reads.
  template <Scalar T>
  void read_slab(std::span<const T> voxels, const Shape& volume, Index z, std::span<T> slab) const {
    const auto [size, stride, padding] = slabs.window();
    const Index channels = volume[3];
    const Index pixels = volume[1] * volume[2];
    for (Index k = 0; k < size; ++k) {
      const Index slice = z * stride - padding + k;
      const bool is_inside = slice >= 0 && slice < volume[0];
      for (Index c = 0; c < channels; ++c) {
        for (Index p = 0; p < pixels; ++p)
          slab[(p * size + k) * channels + c] = is_inside ? voxels[(slice * pixels + p) * channels + c] : 0;
      }
    }
  }
};

/// `SqrtPool` over the (2 radius + 1)^3 voxels around every `stride`-th one.
struct VolumeSqrtPool {
  static constexpr std::string_view name = "volume-sqrt-pool";
  SqrtPool slices{};

  void fields(Fields& list) { slices.fields(list); }

  Shape output_shape(const Shape& input) const {
    const Shape volume = as_volume(input, name);
    return slices.output_shape(volume.item()).times(divide_up(volume[0], slices.stride));
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    const Shape volume = as_volume(in.shape, name);
    const backend::Fused sum_squares{.activation = Activation::square,
                                     .pool = backend::Pool{backend::Pool::Kind::sum, slices.operation().window}};
    auto sums = Tensor<T>::uninitialized(out.shape.item().times(volume[0]));
    for (Index i = 0; i < in.size; ++i) {
      backend::run<T>(sum_squares, {in.sample(i).data(), volume[0], volume.item()}, sums.batch());
      for (Index z = 0; z < out.shape[0]; ++z) {
        auto total = map(out.sample(i).subspan(z * sums.cols(), sums.cols()));
        total = static_cast<T>(backend::sqrt_pool_floor);
        const Index end = std::min(z * slices.stride + slices.radius + 1, volume[0]);
        for (Index slice = std::max<Index>(z * slices.stride - slices.radius, 0); slice < end; ++slice)
          total += map(sums.view().row(slice));
      }
    }
    backend::activate(Activation::sqrt, out.values());
  }
};

extern template Layer::Layer(VolumeConvolution);
extern template Layer::Layer(VolumeSqrtPool);

}  // namespace celm
