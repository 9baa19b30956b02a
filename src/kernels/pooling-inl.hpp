// Pooling of one sliver. Every kind is separable: each output row is reduced down the columns, then along the row.

namespace celm::backend::HWY_NAMESPACE {

template <Pool::Kind Kind, class T>
struct Reduction {
  static HWY_INLINE Vector<T> start() {
    return broadcast<T>(Kind == Pool::Kind::max ? std::numeric_limits<T>::lowest() : 0);
  }
  static HWY_INLINE Vector<T> merge(Vector<T> a, Vector<T> b) {
    return Kind == Pool::Kind::max ? hn::Max(a, b) : a + b;
  }
  static HWY_INLINE Vector<T> add(Vector<T> total, Vector<T> x) {
    return Kind == Pool::Kind::sqrt ? hn::MulAdd(x, x, total) : merge(total, x);
  }
  static HWY_INLINE Vector<T> finish(Vector<T> total, T inverse_area) {
    if (Kind == Pool::Kind::sqrt) return hn::Sqrt(total + broadcast(static_cast<T>(sqrt_pool_floor)));
    return Kind == Pool::Kind::mean ? total * broadcast(inverse_area) : total;
  }
};

/// Reduces `Count` vectors, from column `col` on, over all the rows.
template <class Reduce, Index Count, class T>
HWY_INLINE void reduce_down(MatrixView<const T> rows, Index col, T* HWY_RESTRICT line) {
  Vector<T> totals[Count];
  CELM_UNROLL for (Index v = 0; v < Count; ++v) totals[v] = Reduce::start();
  for (Index row = 0; row < rows.rows; ++row) {
    CELM_UNROLL for (Index v = 0; v < Count; ++v) totals[v] =
        Reduce::add(totals[v], load(&rows(row, col + v * lanes<T>)));
  }
  CELM_UNROLL for (Index v = 0; v < Count; ++v) store(totals[v], line + col + v * lanes<T>);
}

/// `sliver` has a row for each image row, and `line` room for one. `out` has a row for each output pixel.
template <Pool::Kind Kind, class T>
void pool_sliver(const Window& window, MatrixView<const T> sliver, T* HWY_RESTRICT line, MatrixView<T> out) {
  using Reduce = Reduction<Kind, T>;
  const Index size = window.size;
  const Index stride = window.stride;
  const Index padding = window.padding;
  const Index width = sliver.cols / sliver_channels<T>;
  const T inverse_area = 1 / static_cast<T>(size * size);
  T* pixel = out.data;
  for (Index top = -padding; top + size <= sliver.rows + padding; top += stride) {
    const auto rows = sliver.row_range(std::max<Index>(top, 0), size + std::min<Index>(top, 0));
    Index col = 0;
    for (; col + 8 * lanes<T> <= rows.cols; col += 8 * lanes<T>) reduce_down<Reduce, 8>(rows, col, line);
    for (; col < rows.cols; col += 2 * lanes<T>) reduce_down<Reduce, 2>(rows, col, line);

    for (Index left = -padding; left + size <= width + padding; left += stride, pixel += out.stride) {
      const T* at = line + std::max<Index>(left, 0) * sliver_channels<T>;
      const T* const end = line + std::min(left + size, width) * sliver_channels<T>;
      auto low = load(at);
      auto high = load(at + lanes<T>);
      while ((at += sliver_channels<T>) != end) {
        low = Reduce::merge(low, load(at));
        high = Reduce::merge(high, load(at + lanes<T>));
      }
      store(Reduce::finish(low, inverse_area), pixel, out.cols);
      store(Reduce::finish(high, inverse_area), pixel + lanes<T>, out.cols - lanes<T>);
    }
  }
}

template <class T>
void pool_sliver(const Pool& pool, MatrixView<const T> sliver, T* line, MatrixView<T> out) {
  switch (pool.kind) {
    case Pool::Kind::max:
      return pool_sliver<Pool::Kind::max>(pool.window, sliver, line, out);
    case Pool::Kind::mean:
      return pool_sliver<Pool::Kind::mean>(pool.window, sliver, line, out);
    case Pool::Kind::sqrt:
      return pool_sliver<Pool::Kind::sqrt>(pool.window, sliver, line, out);
  }
}

}  // namespace celm::backend::HWY_NAMESPACE
