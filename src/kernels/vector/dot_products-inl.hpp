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

/// The products of `Rows` inputs from `top` on with `Vectors` vectors of weights. Their sums stay in registers.
template <Index Rows, Index Vectors, Term Kind, class T, class Start, class Offset>
HWY_INLINE void dot_block(Index top, const Start& start, const Offset& offset, MatrixView<const T> panels,
                          Index first, const Vector<T>* biases, T* HWY_RESTRICT out) {
  constexpr Index panel = Panels<T>::width;
  const Index to_next = lanes<T> < panel ? lanes<T> : panels.stride;
  const Index depth = panels.cols / panel;
  const T* weights = &panels(first / panel, first % panel);
  const T* inputs[Rows];
  Vector<T> sums[Rows * Vectors];
  CELM_UNROLL for (Index row = 0; row < Rows; ++row) inputs[row] = start(top + row);
  // Or the biases stay in registers from block to block, and crowd the weights out.
  if constexpr (Vectors > 2) asm volatile("" : "+r"(biases));
  CELM_UNROLL for (Index s = 0; s < Rows * Vectors; ++s) sums[s] = biases[s % Vectors];
  for (Index k = 0; k < depth; ++k, weights += panel) {
    Vector<T> factors[Vectors];
    CELM_UNROLL for (Index v = 0; v < Vectors; ++v) factors[v] = load(weights + v * to_next);
    const Index at = offset(k);
    CELM_UNROLL for (Index s = 0; s < Rows * Vectors; ++s) {
      sums[s] = add_term<Kind>(broadcast(inputs[s / Vectors][at]), factors[s % Vectors], sums[s]);
    }
  }
  CELM_UNROLL for (Index s = 0; s < Rows * Vectors; ++s) store(sums[s], out + (Vectors * top + s) * lanes<T>);
}

template <Index Vectors, Term Kind, class T, class Start, class Offset>
void dot_blocks(Index count, const Start& start, const Offset& offset, MatrixView<const T> panels,
                const Bias<T>& bias, Index first, T* HWY_RESTRICT out) {
  // The sums take three quarters of the vector registers, as far as there are others for the rows' addresses.
  constexpr Index rows = std::min<Index>((has_32_registers ? 24 : 12) / Vectors, 10);
  Vector<T> biases[Vectors];
  for (Index v = 0; v < Vectors; ++v) biases[v] = bias.at(first + v * lanes<T>);
  if (count < rows) {
    for (Index top = 0; top < count; ++top)
      dot_block<1, Vectors, Kind>(top, start, offset, panels, first, biases, out);
    return;
  }
  for (Index top = 0; top < count; top += rows)  // the last block may repeat some rows
    dot_block<rows, Vectors, Kind>(std::min(top, count - rows), start, offset, panels, first, biases, out);
}

/// Multiplies inputs by one sliver of weight rows, from `first` on, and writes a row of `out` for each. Value k of
/// input i lies at start(i) + offset(k).
template <Term Kind = Term::product, class T, class Start, class Offset>
void dot_products(const Start& start, const Offset& offset, MatrixView<const T> panels, const Bias<T>& bias,
                  Index first, MatrixView<T> out) {
  with_small_constant(out.stride / lanes<T>, [&]<class Count>(Count /*vectors*/) {
    if constexpr (!std::same_as<Count, Index> && Index{Count{}} * lanes<T> <= sliver_channels<T>)
      dot_blocks<Count::value, Kind>(out.rows, start, offset, panels, bias, first, out.data);
  });
}

}  // namespace celm::backend::HWY_NAMESPACE
