// Takes each image through convolution, activation and pooling, one sliver of channels at a time.

namespace celm::backend::HWY_NAMESPACE {

/// Copies pixels of at most a sliver's channels.
template <class T>
void copy_pixels(MatrixView<const T> from, MatrixView<T> to) {
  for (Index pixel = 0; pixel < from.rows; ++pixel) {
    for (Index c = 0; c < from.cols; c += lanes<T>)
      store(load(&from(pixel, c), from.cols - c), &to(pixel, c), from.cols - c);
  }
}

template <class T>
void run(const Fused& operations, Batch<const T> in, Batch<T> out) {
  std::optional<Convolver<T>> convolver;
  Shape maps = in.shape;
  if (const auto& convolve = operations.convolve) {
    convolver.emplace(*convolve, in.shape);
    maps = convolve->window.output_shape(in.shape, convolve->filters.shape()[0], "convolution");
  }
  const Index channels = maps.channels();
  const Shape result = operations.pool ? operations.pool->window.output_shape(maps, channels, "pooling") : maps;
  if (result != out.shape) throw Error("a layer gives ", result, " where ", out.shape, " is needed");

  const Index pixels = maps.height() * maps.width();
  Tensor<T> sliver(pixels + rows_at_once, sliver_channels<T>);
  Tensor<T> line(maps.width(), sliver_channels<T>);
  for (Index image = 0; image < in.size; ++image) {
    const MatrixView<T> target{out.sample(image).data(), result.height() * result.width(), channels};
    if (convolver) convolver->set_image(in.sample(image).data());
    for (Index first = 0; first < channels; first += sliver_channels<T>) {
      const auto part = target.col_range(first, sliver_channels<T>);
      if (convolver) {
        convolver->run(first, sliver.data());
      } else {
        copy_pixels<T>({in.sample(image).data() + first, pixels, part.cols, channels}, sliver.view());
      }
      activate<T>(operations.activation, sliver.values().first(pixels * sliver_channels<T>));
      if (operations.pool) {
        pool_sliver<T>(*operations.pool, {sliver.data(), maps.height(), line.size()}, line.data(), part);
      } else {
        copy_pixels<T>({sliver.data(), pixels, part.cols, sliver_channels<T>}, part);
      }
    }
  }
}

}  // namespace celm::backend::HWY_NAMESPACE
