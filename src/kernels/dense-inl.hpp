// Dense layers. BLAS would repack the weights on every call, and sum a lone row in another order than a batch.

namespace celm::backend::HWY_NAMESPACE {

/// Writes the outputs of one sliver of nodes, from `first` on, for the first `Rows` rows.
template <std::size_t Rows, class T>
void dense_sliver(MatrixView<const T> in, MatrixView<const T> panels, const T* bias, Index first,
                  MatrixView<T> out) {
  std::array<const T*, Rows> inputs;
  for (std::size_t row = 0; row < Rows; ++row) inputs[row] = &in(static_cast<Index>(row), 0);
  std::array<T, Rows * sliver_channels<T>> sums;
  dot_products(inputs, std::identity{}, panels, first, sums.data());
  for (Index lane = 0; lane < sliver_channels<T> && first + lane < out.cols; lane += lanes<T>) {
    const Index count = out.cols - first - lane;
    const auto shift = bias != nullptr ? load(bias + first + lane, count) : hn::Zero(tag<T>);
    for (Index row = 0; row < Index{Rows}; ++row) {
      store(load(&sums[row * sliver_channels<T> + lane]) + shift, &out(row, first + lane), count);
    }
  }
}

template <class T>
void run_dense(const Dense& dense, MatrixView<const T> in, MatrixView<T> out) {
  const auto panels = dense.weights.expect({out.cols, in.cols}).template panels<T>();
  const T* const bias = dense.bias.empty() ? nullptr : dense.bias.expect({out.cols}).template as<T>().data();
  constexpr Index band = 8 * rows_at_once;  // inputs that stay in cache while the weights stream past
  for (Index top = 0; top < in.rows; top += band) {
    const Index end = std::min(top + band, in.rows);
    for (Index first = 0; first < out.cols; first += sliver_channels<T>) {
      Index row = top;
      for (; row + rows_at_once <= end; row += rows_at_once) {
        dense_sliver<rows_at_once>(in.row_range(row, band), panels, bias, first, out.row_range(row, band));
      }
      for (; row < end; ++row) dense_sliver<1>(in.row_range(row, 1), panels, bias, first, out.row_range(row, 1));
    }
    for (Index row = top; row < end; ++row) activate<T>(dense.activation, out.row(row));
  }
}

}  // namespace celm::backend::HWY_NAMESPACE
