// Takes each image through convolution, activation, rectification and pooling, one sliver of channels at a time.

namespace celm::backend::HWY_NAMESPACE {

template <class T>
void run(const Fused& operations, Batch<const T> in, Batch<T> out) {
  std::optional<Convolver<T>> convolver;
  Shape maps = in.shape;
  if (const auto& convolve = operations.convolve) {
    convolver.emplace(*convolve, in.shape);
    maps = convolve->window.output_shape(in.shape, convolve->filters.shape()[0], "convolution");
  }
  const Index channels = maps.channels();
  const Index sides = operations.rectify ? operations.rectify->sides : 1;
  const Shape result =
      (operations.pool ? operations.pool->window : Window{}).output_shape(maps, sides * channels, "pooling");
  if (result != out.shape) throw Error("a layer gives ", result, " where ", out.shape, " is needed");

  const Index pixels = maps.height() * maps.width();
  const Shape sliver_shape{pixels, sliver_channels<T>};
  Tensor<T> sliver = convolver ? Tensor<T>::uninitialized(sliver_shape) : Tensor<T>{sliver_shape};
  Pooler<T> pooler{operations.pool, maps};
  for (Index image = 0; image < in.size; ++image) {
    const MatrixView<T> target{out.sample(image).data(), result.height() * result.width(), result.channels()};
    if (convolver) convolver->set_image(in.sample(image));
    for (Index first = 0; first < channels; first += sliver_channels<T>) {
      const Index count = std::min(sliver_channels<T>, channels - first);
      if (convolver) {
        convolver->run(first, sliver.data());
      } else {
        copy_pixels<T>({in.sample(image).data() + first, pixels, count, channels}, sliver.view());
      }
      activate<T>(operations.activation, sliver.values());
      if (!operations.rectify) {
        pooler.run(Unchanged<T>{}, sliver.data(), target.col_range(first, count));
        continue;
      }
      for (Index side = 0; side < sides; ++side) {
        const Rectified<T> rectified{side == 0 ? T{1} : T{-1}, static_cast<T>(operations.rectify->threshold)};
        pooler.run(rectified, sliver.data(), target.col_range(side * channels + first, count));
      }
    }
  }
}

}  // namespace celm::backend::HWY_NAMESPACE
