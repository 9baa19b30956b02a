// The inner loop of convolution and of dense layers.

namespace celm::backend::HWY_NAMESPACE {

/// A value for each output, or zeros.
template <class T>
class Bias {
 public:
  Bias(const Weights& bias, Index outputs) {
    if (!bias.empty()) values_ = bias.expect({outputs}).template as<T>().values();
  }

  HWY_INLINE Vector<T> at(Index first) const {
    return first < std::ssize(values_) ? load(&values_[first], std::ssize(values_) - first) : hn::Zero(tag<T>);
  }

 private:
  std::span<const T> values_;
};

/// What is summed, of an input's value and a weight.
enum class Term { product, minimum };

template <Term Kind, class V>
HWY_INLINE V add_term(V value, V weight, V sum) {
  return Kind == Term::product ? hn::MulAdd(value, weight, sum) : hn::Min(value, weight) + sum;
}

/// The products of `Rows` inputs from `top` on, whose sums stay in registers.
template <Index Rows, Term Kind, class T, class Start, class Offset>
HWY_INLINE void dot_block(Index top, const Start& start, const Offset& offset, MatrixView<const T> panels,
                          Index first, Vector<T> low_bias, Vector<T> high_bias, T* HWY_RESTRICT out) {
  constexpr Index panel = Panels<T>::width;
  const Index to_high = lanes<T> < panel ? lanes<T> : panels.stride;
  const Index depth = panels.cols / panel;
  const T* weights = &panels(first / panel, first % panel);
  const T* inputs[Rows];
  Vector<T> sums[2 * Rows];
  CELM_UNROLL for (Index row = 0; row < Rows; ++row) inputs[row] = start(top + row);
  CELM_UNROLL for (Index s = 0; s < 2 * Rows; ++s) sums[s] = s % 2 == 0 ? low_bias : high_bias;
  for (Index k = 0; k < depth; ++k, weights += panel) {
    const auto low = load(weights);
    const auto high = load(weights + to_high);
    const Index at = offset(k);
    CELM_UNROLL for (Index row = 0; row < Rows; ++row) {
      const auto value = broadcast(inputs[row][at]);
      sums[2 * row] = add_term<Kind>(value, low, sums[2 * row]);
      sums[2 * row + 1] = add_term<Kind>(value, high, sums[2 * row + 1]);
    }
  }
  CELM_UNROLL for (Index s = 0; s < 2 * Rows; ++s) store(sums[s], out + (2 * top + s) * lanes<T>);
}

/// Multiplies `count` inputs by one sliver of weight rows, from `first` on, and writes a sliver of sums for each.
/// Value k of input i lies at start(i) + offset(k).
template <Term Kind = Term::product, class T, class Start, class Offset>
void dot_products(Index count, const Start& start, const Offset& offset, MatrixView<const T> panels,
                  const Bias<T>& bias, Index first, T* HWY_RESTRICT out) {
  constexpr Index rows = 6;  // their sums take 12 of AVX2's 16 registers
  const auto low = bias.at(first);
  const auto high = bias.at(first + lanes<T>);
  Index top = 0;
  for (; top + rows <= count; top += rows) dot_block<rows, Kind>(top, start, offset, panels, first, low, high, out);
  for (; top < count; ++top) dot_block<1, Kind>(top, start, offset, panels, first, low, high, out);
}

}  // namespace celm::backend::HWY_NAMESPACE
