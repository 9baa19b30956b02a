// Dense layers. BLAS would repack the weights on every call, and sum a lone row in another order than a batch.

namespace celm::backend::HWY_NAMESPACE {

/// The inputs that stay in cache while the weights stream past.
constexpr Index dense_band = 96;

/// Takes the inputs through in bands: prepare(band), then products(band, first, sums) for each sliver of outputs.
template <class T, class Prepare, class Products>
void for_each_band(Activation activation, MatrixView<const T> in, MatrixView<T> out, const Prepare& prepare,
                   const Products& products) {
  alignas(64) std::array<T, dense_band * sliver_channels<T>> sums;
  for (Index top = 0; top < in.rows; top += dense_band) {
    const auto band = in.row_range(top, dense_band);
    prepare(band);
    for (Index first = 0; first < out.cols; first += sliver_channels<T>) {
      const MatrixView<T> sliver = sliver_in(sums.data(), band.rows, out.cols - first);
      products(band, first, sliver);
      activate_sliver(activation, sliver);
      copy_pixels<T>(sliver, out.row_range(top, band.rows).col_range(first, sliver.cols));
    }
  }
}

template <Term Kind, class T>
void sum_terms(const Weights& weights, const Bias<T>& bias, Activation activation, MatrixView<const T> in,
               MatrixView<T> out) {
  const MatrixView<const T> panels = weights.layout<Panels<T>>().values;
  for_each_band(
      activation, in, out, [](MatrixView<const T> /*band*/) {},
      [&](MatrixView<const T> band, Index first, MatrixView<T> sums) {
        const auto start = [&](Index row) { return &band(row, 0); };
        dot_products<Kind>(start, std::identity{}, panels, bias, first, sums);
      });
}

template <class T>
void run_dense(const Dense& dense, MatrixView<const T> in, MatrixView<T> out) {
  const Weights& weights = dense.weights.expect({out.cols, in.cols});
  const Bias<T> bias{dense.bias, out.cols};
  if constexpr (std::same_as<T, float>) {
    if (dense.is_rounded && RoundedProducts::suits(weights)) {
      RoundedProducts products{weights, std::min(dense_band, in.rows)};
      std::array<ByteScale, dense_band> scales;
      return for_each_band(
          dense.activation, in, out,
          [&](MatrixView<const T> band) {
            for (Index i = 0; i < band.rows; ++i) scales[i] = round_to_bytes(band.row(i), products.row(i));
          },
          [&](MatrixView<const T> /*band*/, Index first, MatrixView<T> sums) {
            products.run(0, [&](Index i) { return scales[i]; }, bias, first, sums);
          });
    }
  }
  sum_terms<Term::product>(weights, bias, dense.activation, in, out);
}

template <class T>
void intersect(const Weights& weights, MatrixView<const T> in, MatrixView<T> out) {
  sum_terms<Term::minimum>(weights.expect({out.cols, in.cols}), Bias<T>{{}, out.cols}, Activation::identity, in,
                           out);
}

}  // namespace celm::backend::HWY_NAMESPACE
