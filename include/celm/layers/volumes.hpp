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
    const Index group = std::clamp<Index>(65'536 / slab_shape(volume).size(), 1,
                                          std::max<Index>(in.size, 1) * depth);  // that stays in cache
    auto some = Tensor<T>::uninitialized(slab_shape(volume).times(in.size > 0 ? group : 0));
    if (in.size == 0) slabs.apply<T>(some.batch(), {.shape = out.shape.item()});  // which checks the weights
    const Batch<T> slices{out.data, out.size * depth, out.shape.item()};
    for (Index first = 0; first < slices.size; first += group) {
      const Batch<T> results = slices.range(first, group);
      for (Index k = 0; k < results.size; ++k)
        read_slab<T>(in.sample((first + k) / depth), volume, (first + k) % depth, some.view().row(k));
      slabs.apply<T>(some.batch().range(0, results.size), results);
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
    const Index top = z * stride - padding;
    if (top < 0 || top + size > volume[0]) std::ranges::fill(slab, 0);
    for (Index slice = std::max<Index>(top, 0); slice < std::min(top + size, volume[0]); ++slice) {
      copy(MatrixView<const T>{&voxels[slice * pixels * channels], pixels, channels},
           MatrixView<T>{&slab[(slice - top) * channels], pixels, channels, size * channels});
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
