// Sparse rows times a dense matrix, one cache line of its columns at a time.

namespace celm::backend::HWY_NAMESPACE {

template <class T>
constexpr Index line_vectors = SparseRows<T>::column_multiple / lanes<T>;

template <class T>
void multiply_sparse(const SparseRows<T>& a, MatrixView<const T> x, MatrixView<T> y) {
  constexpr Index ways = 4;  // separate sums, so that no addition waits for the last
  for (Index first = 0; first < x.cols; first += SparseRows<T>::column_multiple) {
    for (Index row = 0; row < a.rows(); ++row) {
      Vector<T> sums[ways][line_vectors<T>];
      const auto add = [&](Index way, Index entry) HWY_ATTR {
        const T* const line = &x(a.columns[entry], first);
        CELM_UNROLL for (Index v = 0; v < line_vectors<T>; ++v) sums[way][v] =
            hn::MulAdd(broadcast(a.values[entry]), load(line + v * lanes<T>), sums[way][v]);
      };
      CELM_UNROLL for (Index s = 0; s < ways * line_vectors<T>; ++s) sums[s % ways][s / ways] = hn::Zero(tag<T>);
      const Index end = a.starts[row + 1];
      Index entry = a.starts[row];
      for (; entry + ways <= end; entry += ways) {
        CELM_UNROLL for (Index way = 0; way < ways; ++way) add(way, entry + way);
      }
      for (; entry < end; ++entry) add(0, entry);
      CELM_UNROLL for (Index v = 0; v < line_vectors<T>; ++v)
          store(sums[0][v] + sums[1][v] + sums[2][v] + sums[3][v], &y(row, first + v * lanes<T>));
    }
  }
}

template <class T>
void add_transposed_sparse(const SparseRows<T>& a, MatrixView<const T> y, MatrixView<T> x) {
  const std::uint32_t* const columns = a.columns.data();
  const T* const values = a.values.data();
  for (Index first = 0; first < x.cols; first += SparseRows<T>::column_multiple) {
    for (Index row = 0; row < a.rows(); ++row) {
      Vector<T> factors[line_vectors<T>];
      CELM_UNROLL for (Index v = 0; v < line_vectors<T>; ++v) factors[v] = load(&y(row, first + v * lanes<T>));
      for (Index entry = a.starts[row], end = a.starts[row + 1]; entry < end; ++entry) {
        T* const line = &x(columns[entry], first);
        const auto value = broadcast(values[entry]);
        CELM_UNROLL for (Index v = 0; v < line_vectors<T>; ++v)
            store(hn::MulAdd(value, factors[v], load(line + v * lanes<T>)), line + v * lanes<T>);
      }
    }
  }
}

}  // namespace celm::backend::HWY_NAMESPACE
