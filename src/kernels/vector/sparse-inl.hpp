// A sparse block times a dense matrix, one cache line of its columns at a time.

namespace celm::backend::HWY_NAMESPACE {

template <class T>
constexpr Index line_vectors = SparseBlock<T>::column_multiple / lanes<T>;

template <class T>
void add_sparse_product(const SparseBlock<T>& a, MatrixView<const T> x, MatrixView<T> y) {
  for (Index first = 0; first < x.cols; first += SparseBlock<T>::column_multiple) {
    const std::uint16_t* place = a.places.data();
    const T* value = a.values.data();
    for (const auto column : a.columns) {
      Vector<T> factors[line_vectors<T>];
      CELM_UNROLL for (Index v = 0; v < line_vectors<T>; ++v) factors[v] =
          load(&x(column.index, first + v * lanes<T>));
      for (const T* const end = value + column.entries; value < end; ++value) {
        T* const line = &y(*place++, first);
        const auto entry = broadcast(*value);
        CELM_UNROLL for (Index v = 0; v < line_vectors<T>; ++v)
            store(hn::MulAdd(entry, factors[v], load(line + v * lanes<T>)), line + v * lanes<T>);
      }
    }
  }
}

template <class T>
void add_sparse_transposed(const SparseBlock<T>& a, MatrixView<const T> y, MatrixView<T> x) {
  for (Index first = 0; first < x.cols; first += SparseBlock<T>::column_multiple) {
    const std::uint16_t* place = a.places.data();
    const T* value = a.values.data();
    const auto add_next = [&](Vector<T>* sums) HWY_ATTR {
      const T* const line = &y(*place++, first);
      const auto entry = broadcast(*value++);
      CELM_UNROLL for (Index v = 0; v < line_vectors<T>; ++v) sums[v] =
          hn::MulAdd(entry, load(line + v * lanes<T>), sums[v]);
    };
    for (const auto column : a.columns) {
      T* const total = &x(column.index, first);
      Vector<T> even[line_vectors<T>];  // two sums, so that no addition waits for the last
      Vector<T> odd[line_vectors<T>];
      CELM_UNROLL for (Index v = 0; v < line_vectors<T>; ++v) even[v] = odd[v] = hn::Zero(tag<T>);
      for (std::uint32_t pair = 0; pair < column.entries / 2; ++pair) {
        add_next(even);
        add_next(odd);
      }
      if (column.entries % 2 == 1) add_next(even);
      CELM_UNROLL for (Index v = 0; v < line_vectors<T>; ++v)
          store(load(total + v * lanes<T>) + even[v] + odd[v], total + v * lanes<T>);
    }
  }
}

}  // namespace celm::backend::HWY_NAMESPACE
