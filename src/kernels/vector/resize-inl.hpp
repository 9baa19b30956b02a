// Resampling, one axis after the other.

namespace celm::backend::HWY_NAMESPACE {

template <class T>
void resize_down(const std::vector<Footprint<T>>& down, const T* in, Index length, T* out) {
  for (const auto& [first, weights] : down) {
    reduce_rows<Reduction<false, T>, T>({in + first * length, std::ssize(weights), length}, weights.data(), out);
    out += length;
  }
}

template <class T>
void resize_across(const std::vector<Footprint<T>>& across, MatrixView<const T> in, Index channels, T* out) {
  with_small_constant(channels, [&]<class Count>(Count count) {
    for (Index y = 0; y < in.rows; ++y, out += std::ssize(across) * count) {
      if constexpr (std::same_as<Count, Index>) {
        resize_down(across, &in(y, 0), count, out);
      } else {
        for (Index x = 0; x < std::ssize(across); ++x)
          std::ranges::copy(blend<Count::value>(across[x], &in(y, 0)), out + x * count);
      }
    }
  });
}

/// The pass across does not fill its vectors, so it comes where there are fewer rows.
template <class T>
void resize(Batch<const T> in, Batch<T> out, Interpolation interpolation) {
  const auto down = footprints<T>(in.shape.height(), out.shape.height(), interpolation);
  const auto across = footprints<T>(in.shape.width(), out.shape.width(), interpolation);
  const bool grows = out.shape.height() > in.shape.height();
  auto between = Tensor<T>::uninitialized(
      {std::min(in.shape.height(), out.shape.height()), (grows ? out.shape : in.shape).item_size()});
  for (Index image = 0; image < in.size; ++image) {
    const MatrixView<const T> rows{in.sample(image).data(), in.shape.height(), in.shape.item_size()};
    if (grows) {
      resize_across(across, rows, in.shape.channels(), between.data());
      resize_down(down, between.data(), between.cols(), out.sample(image).data());
    } else {
      resize_down(down, rows.data, rows.cols, between.data());
      resize_across<T>(across, between, in.shape.channels(), out.sample(image).data());
    }
  }
}

}  // namespace celm::backend::HWY_NAMESPACE
