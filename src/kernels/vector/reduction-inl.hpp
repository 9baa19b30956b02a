// Weighted sums and maxima of rows, from which pooling and resizing are made.

namespace celm::backend::HWY_NAMESPACE {

/// The sum, or the maximum.
template <bool IsMax, class T>
struct Reduction {
  static constexpr T neutral = IsMax ? std::numeric_limits<T>::lowest() : 0;

  static HWY_INLINE Vector<T> add(Vector<T> total, Vector<T> x, Vector<T> weight) {
    return IsMax ? hn::Max(total, x) : hn::MulAdd(x, weight, total);
  }
};

/// finish(the reduction of read(x) down the rows), for `Count` vectors from column `col` on. Fewer lanes than all
/// may be `loaded` or `stored`.
template <class Reduce, Index Count, class T, class Read, class Finish>
HWY_INLINE void reduce_vectors(MatrixView<const T> rows, const T* weights, Read read, Finish finish, Index col,
                               T* HWY_RESTRICT out, Index loaded = lanes<T>, Index stored = lanes<T>) {
  Vector<T> totals[Count];
  CELM_UNROLL for (Index v = 0; v < Count; ++v) totals[v] = broadcast(Reduce::neutral);
  for (Index row = 0; row < rows.rows; ++row) {
    const auto weight = broadcast(weights[row]);
    CELM_UNROLL for (Index v = 0; v < Count; ++v) {
      totals[v] = Reduce::add(totals[v], read(load(&rows(row, col + v * lanes<T>), loaded)), weight);
    }
  }
  CELM_UNROLL for (Index v = 0; v < Count; ++v) store(finish(totals[v]), out + col + v * lanes<T>, stored);
}

/// The same for all columns. The rows may overlap.
template <class Reduce, class T, class Read = Unchanged<T>, class Finish = Unchanged<T>>
HWY_INLINE void reduce_rows(MatrixView<const T> rows, const T* weights, T* HWY_RESTRICT out, Read read = {},
                            Finish finish = {}) {
  if (rows.cols < lanes<T>)
    return reduce_vectors<Reduce, 1>(rows, weights, read, finish, 0, out, rows.cols, rows.cols);
  Index col = 0;
  for (; col + 8 * lanes<T> <= rows.cols; col += 8 * lanes<T>)
    reduce_vectors<Reduce, 8>(rows, weights, read, finish, col, out);
  for (; col + 2 * lanes<T> <= rows.cols; col += 2 * lanes<T>)
    reduce_vectors<Reduce, 2>(rows, weights, read, finish, col, out);
  for (; col < rows.cols; col += lanes<T>)  // the last vector may repeat some columns
    reduce_vectors<Reduce, 1>(rows, weights, read, finish, std::min(col, rows.cols - lanes<T>), out);
}

}  // namespace celm::backend::HWY_NAMESPACE
