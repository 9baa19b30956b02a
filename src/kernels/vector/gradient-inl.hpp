// Central differences.

namespace celm::backend::HWY_NAMESPACE {

template <class T>
void gradient(Batch<const T> in, Batch<T> out) {
  const Index channels = in.shape.channels();
  const Index length = in.shape.item_size();
  const Index height = in.shape.height();
  auto rows = Tensor<T>::uninitialized({4, round_up(length + 2 * channels, lanes<T>)});
  T* const extended = &rows(0, 0);  // a row with its end pixels repeated
  T* const across = &rows(1, 0);
  T* const down = &rows(2, 0);
  T* const strength = &rows(3, 0);
  T* pixel = out.data;
  for (Index image = 0; image < in.size; ++image) {
    const MatrixView<const T> pixels{in.sample(image).data(), height, length};
    for (Index y = 0; y < height; ++y) {
      const T* const above = &pixels(std::max<Index>(y - 1, 0), 0);
      const T* const below = &pixels(std::min(y + 1, height - 1), 0);
      std::copy_n(&pixels(y, 0), length, extended + channels);
      for (Index c = 0; c < channels; ++c) {
        extended[c] = pixels(y, c);
        extended[channels + length + c] = pixels(y, length - channels + c);
      }
      for (Index i = 0; i < length; i += lanes<T>) {
        const Index left = length - i;
        const auto dx = load(extended + i + 2 * channels, left) - load(extended + i, left);
        const auto dy = load(below + i, left) - load(above + i, left);
        store(dx, across + i);
        store(dy, down + i);
        store(hn::Sqrt(hn::MulAdd(dx, dx, dy * dy)), strength + i);
      }
      with_small_constant(channels, [&](auto count) {
        for (Index i = 0; i < length; i += count) {
          Index best = i;
          T most = strength[i];
          for (Index c = 1; c < count; ++c) {  // by arithmetic, as a branch would be a toss-up
            best += static_cast<Index>(strength[i + c] > most) * (i + c - best);
            most = std::max(most, strength[i + c]);
          }
          *pixel++ = across[best];
          *pixel++ = down[best];
          *pixel++ = most;
        }
      });
    }
  }
}

}  // namespace celm::backend::HWY_NAMESPACE
