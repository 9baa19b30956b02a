// Pooling of one sliver. Every kind is separable: each output row is reduced down the columns, then along the row.

namespace celm::backend::HWY_NAMESPACE {

template <Pool::Kind Kind, class T>
struct Reduction {
  static HWY_INLINE Vector<T> start() {
    return broadcast<T>(Kind == Pool::Kind::max ? std::numeric_limits<T>::lowest() : 0);
  }
  static HWY_INLINE Vector<T> merge(Vector<T> total, Vector<T> x, Vector<T> weight) {
    return Kind == Pool::Kind::max ? hn::Max(total, x) : hn::MulAdd(x, weight, total);
  }
  static HWY_INLINE Vector<T> add(Vector<T> total, Vector<T> x, Vector<T> weight) {
    return merge(total, Kind == Pool::Kind::root_of_squares ? x * x : x, weight);
  }
  static HWY_INLINE Vector<T> finish(Vector<T> total) {
    return Kind == Pool::Kind::root_of_squares ? hn::Sqrt(total + broadcast(static_cast<T>(sqrt_pool_floor)))
                                               : total;
  }
};

template <class T>
class Pooler {
 public:
  /// Without a pool, `run` copies.
  Pooler(const std::optional<Pool>& pool, const Shape& maps)
      : pool_(pool), height_(maps.height()), width_(maps.width()) {
    if (!pool) return;
    line_ = Tensor<T>::uninitialized({width_, sliver_channels<T>});
    weights_.assign(pool->weights.begin(), pool->weights.end());
    weights_.resize(pool->window.size, 1);
  }

  /// Pools read(x) for each x of the sliver. `out` has a row for each output pixel.
  template <class Read>
  void run(const Read& read, const T* sliver, MatrixView<T> out) {
    if (!pool_) return copy_pixels<T>({sliver, out.rows, out.cols, sliver_channels<T>}, out, read);
    switch (pool_->kind) {
      case Pool::Kind::max:
        return reduce<Reduction<Pool::Kind::max, T>>(read, sliver, out);
      case Pool::Kind::sum:
        return reduce<Reduction<Pool::Kind::sum, T>>(read, sliver, out);
      case Pool::Kind::root_of_squares:
        return reduce<Reduction<Pool::Kind::root_of_squares, T>>(read, sliver, out);
    }
  }

 private:
  /// Reduces `Count` vectors, from column `col` on, over all the rows.
  template <class Reduce, Index Count, class Read>
  static HWY_INLINE void reduce_down(Read read, MatrixView<const T> rows, const T* weights, Index col,
                                     T* HWY_RESTRICT line) {
    Vector<T> totals[Count];
    CELM_UNROLL for (Index v = 0; v < Count; ++v) totals[v] = Reduce::start();
    for (Index row = 0; row < rows.rows; ++row) {
      const auto weight = broadcast(weights[row]);
      CELM_UNROLL for (Index v = 0; v < Count; ++v) {
        totals[v] = Reduce::add(totals[v], read(load(&rows(row, col + v * lanes<T>))), weight);
      }
    }
    CELM_UNROLL for (Index v = 0; v < Count; ++v) store(totals[v], line + col + v * lanes<T>);
  }

  template <class Reduce, class Read>
  void reduce(Read read, const T* sliver, MatrixView<T> out) {
    const auto [size, stride, padding] = pool_->window;
    const MatrixView<const T> image{sliver, height_, width_ * sliver_channels<T>};
    const Index width = width_;
    const T* const weights = weights_.data();
    T* const line = line_.data();
    T* pixel = out.data;
    for (Index top = -padding; top + size <= image.rows + padding; top += stride) {
      const Index outside = std::max<Index>(-top, 0);
      const auto rows = image.row_range(top + outside, size - outside);
      Index col = 0;
      for (; col + 8 * lanes<T> <= rows.cols; col += 8 * lanes<T>)
        reduce_down<Reduce, 8>(read, rows, weights + outside, col, line);
      for (; col < rows.cols; col += 2 * lanes<T>) reduce_down<Reduce, 2>(read, rows, weights + outside, col, line);

      for (Index left = -padding; left + size <= width + padding; left += stride, pixel += out.stride) {
        auto low = Reduce::start();
        auto high = low;
        for (Index x = std::max<Index>(left, 0), end = std::min(left + size, width); x < end; ++x) {
          const auto weight = broadcast(weights[x - left]);
          low = Reduce::merge(low, load(line + x * sliver_channels<T>), weight);
          high = Reduce::merge(high, load(line + x * sliver_channels<T> + lanes<T>), weight);
        }
        store(Reduce::finish(low), pixel, out.cols);
        if (out.cols > lanes<T>) store(Reduce::finish(high), pixel + lanes<T>, out.cols - lanes<T>);
      }
    }
  }

  const std::optional<Pool>& pool_;
  Index height_;
  Index width_;
  std::vector<T> weights_;
  Tensor<T> line_;
};

}  // namespace celm::backend::HWY_NAMESPACE
