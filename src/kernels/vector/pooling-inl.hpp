// Every kind of pooling is separable: each output row is reduced down the columns, then along the row.

namespace celm::backend::HWY_NAMESPACE {

/// Consecutive rows of some maps.
template <class T>
struct Band {
  MatrixView<const T> pixels;  ///< a row of channels for each
  Index top = 0;               ///< the first row's place in the maps
};

template <class T>
class Pooler {
 public:
  /// `pitch` is the most values that a pixel takes in a band.
  Pooler(const Pool& pool, const Shape& maps, Index pitch)
      : kind_(pool.kind),
        window_(pool.window),
        height_(maps.height()),
        width_(maps.width()),
        out_width_(window_.output_shape(maps, 1, "pooling").width()),
        weights_(pool.weights.begin(), pool.weights.end()),
        lines_(2, round_up((width_ + 2 * window_.padding) * pitch, lanes<T>)) {
    weights_.resize(window_.size, 1);
  }

  /// The first row of the maps that output row `y` needs, and how many output rows the first `rows` complete.
  Index top_of(Index y) const { return std::clamp<Index>(y * window_.stride - window_.padding, 0, height_); }
  Index completed_by(Index rows) const {
    const Index reach = rows + (rows == height_ ? 2 : 1) * window_.padding;
    return reach < window_.size ? 0 : (reach - window_.size) / window_.stride + 1;
  }

  /// Pools read(x) for the output rows from `first` to `end`. `out` has a row for each pixel of the whole output.
  template <class Read>
  void run(Read read, const Band<T>& band, Index first, Index end, MatrixView<T> out) {
    if (kind_ == Pool::Kind::max) return reduce<Reduction<true, T>>(read, Unchanged<T>{}, band, first, end, out);
    if (kind_ == Pool::Kind::sum) return reduce<Reduction<false, T>>(read, Unchanged<T>{}, band, first, end, out);
    const auto square = [read](Vector<T> x) { return read(x) * read(x); };
    const auto root = [](Vector<T> x) { return hn::Sqrt(x + broadcast(static_cast<T>(sqrt_pool_floor))); };
    reduce<Reduction<false, T>>(square, root, band, first, end, out);
  }

 private:
  template <class Reduce, class Read, class Finish>
  void reduce(Read read, Finish finish, const Band<T>& band, Index first, Index end, MatrixView<T> out) {
    const auto [size, stride, padding] = window_;
    const Index pitch = band.pixels.stride;
    const MatrixView<const T> rows{band.pixels.data, band.pixels.rows / width_, width_ * pitch};
    T* const line = &lines_(0, 0);  // with the padding on both sides
    std::fill_n(line, padding * pitch, Reduce::neutral);
    std::fill_n(line + (padding + width_) * pitch, padding * pitch, Reduce::neutral);
    for (Index y = first; y < end; ++y) {
      const Index outside = top_of(y) - (y * stride - padding);
      reduce_rows<Reduce>(rows.row_range(top_of(y) - band.top, size - outside), weights_.data() + outside,
                          line + padding * pitch, read);
      reduce_along<Reduce>(finish, pitch, out.row_range(y * out_width_, out_width_));
    }
  }

  /// With few channels, vectors span several pixels: every window is reduced, and the stride then picks some.
  template <class Reduce, class Finish>
  void reduce_along(Finish finish, Index pitch, MatrixView<T> out) {
    const Index size = window_.size;
    const Index step = window_.stride * pitch;
    const T* const line = &lines_(0, 0);
    const T* const weights = weights_.data();
    if (step == out.cols && out.stride == out.cols)
      return reduce_rows<Reduce, T>({line, size, out.rows * step, pitch}, weights, out.data, {}, finish);
    if (pitch < lanes<T> && step <= lanes<T>) {
      reduce_rows<Reduce, T>({line, size, (out.rows - 1) * step + pitch, pitch}, weights, &lines_(1, 0), {},
                             finish);
      return copy(MatrixView<const T>{&lines_(1, 0), out.rows, out.cols, step}, out);
    }
    const auto each_pixel = [&](auto vectors, Index col, Index stored) {
      for (Index x = 0; x < out.rows; ++x)
        reduce_vectors<Reduce, vectors, T>({line + x * step, size, out.cols, pitch}, weights, Unchanged<T>{},
                                           finish, col, &out(x, 0), lanes<T>, stored);
    };
    Index col = 0;
    for (; col + 2 * lanes<T> <= out.cols; col += 2 * lanes<T>)
      each_pixel(std::integral_constant<Index, 2>{}, col, lanes<T>);
    for (; col < out.cols; col += lanes<T>)  // the last vector may repeat some channels
      each_pixel(std::integral_constant<Index, 1>{}, std::min(col, std::max<Index>(out.cols - lanes<T>, 0)),
                 out.cols);
  }

  Pool::Kind kind_;
  Window window_;
  Index height_;
  Index width_;
  Index out_width_;
  std::vector<T> weights_;
  Tensor<T> lines_;  // a whole vector may be read from anywhere in the first
};

}  // namespace celm::backend::HWY_NAMESPACE
