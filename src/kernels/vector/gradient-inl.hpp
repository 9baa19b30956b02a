// Central differences.

namespace celm::backend::HWY_NAMESPACE {

/// Each place takes the gradient `shift` places on, if that is stronger than its own.
template <class T>
void keep_stronger(T* across, T* down, T* strength, Index length, Index shift) {
  for (Index i = 0; i < length - shift; i += lanes<T>) {
    const auto is_beaten = load(strength + i + shift) > load(strength + i);
    for (T* const row : {across, down, strength})
      store(hn::IfThenElse(is_beaten, load(row + i + shift), load(row + i)), row + i);
  }
}

/// The start of the strongest of the runs that cover a pixel's channels.
template <class T>
Index strongest_run(const T* strength, Index channels, Index run) {
  Index best = 0;
  for (Index c = run; c < channels; c += run) {
    const Index other = std::min(c, channels - run);
    best = strength[other] > strength[best] ? other : best;
  }
  return best;
}

/// A pixel takes its strongest channel's. Vectors find the strongest of each run of a few channels.
template <class T>
void gradient(Batch<const T> in, Batch<T> out) {
  const Index channels = in.shape.channels();
  const Index length = in.shape.item_size();
  const Index height = in.shape.height();
  const Index run = std::min<Index>(channels, 4);
  Tensor<T> rows(4, round_up(length + 2 * channels, lanes<T>) + lanes<T>);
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
      if (run > 1) keep_stronger(across, down, strength, length, 1);
      if (run > 2) keep_stronger(across, down, strength, length, run - 2);
      for (Index i = 0; i < length; i += channels) {
        const Index best = i + strongest_run(strength + i, channels, run);
        *pixel++ = across[best];
        *pixel++ = down[best];
        *pixel++ = strength[best];
      }
    }
  }
}

}  // namespace celm::backend::HWY_NAMESPACE
