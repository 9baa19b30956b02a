// The inner loop of convolution and of dense layers.

namespace celm::backend::HWY_NAMESPACE {

/// The inputs whose sums stay in registers together: 12 of AVX2's 16.
constexpr Index rows_at_once = 6;

/// Multiplies each input by one sliver of weight rows, from `first` on, and writes a sliver of sums for each.
/// Value k of an input lies at offset(k). `panels` is the layout of `Weights::panels`.
template <class T, std::size_t Rows, class Offset>
HWY_INLINE void dot_products(const std::array<const T*, Rows>& inputs, const Offset& offset,
                             MatrixView<const T> panels, Index first, T* HWY_RESTRICT out) {
  constexpr Index panel = Weights::panel_rows<T>;
  const Index to_high = lanes<T> < panel ? lanes<T> : panels.stride;
  const Index depth = panels.cols / panel;
  const T* weights = &panels(first / panel, first % panel);

  Vector<T> sums[2 * Rows];
  CELM_UNROLL for (std::size_t s = 0; s < 2 * Rows; ++s) sums[s] = hn::Zero(tag<T>);
  for (Index k = 0; k < depth; ++k, weights += panel) {
    const auto low = load(weights);
    const auto high = load(weights + to_high);
    const Index at = offset(k);
    CELM_UNROLL for (std::size_t row = 0; row < Rows; ++row) {
      const auto value = broadcast(inputs[row][at]);
      sums[2 * row] = hn::MulAdd(value, low, sums[2 * row]);
      sums[2 * row + 1] = hn::MulAdd(value, high, sums[2 * row + 1]);
    }
  }
  CELM_UNROLL for (std::size_t s = 0; s < 2 * Rows; ++s) store(sums[s], out + s * lanes<T>);
}

}  // namespace celm::backend::HWY_NAMESPACE
