// Centring and normalising.

namespace celm::backend::HWY_NAMESPACE {

/// The sum of f(x) over the values. Four sums run at once, to hide the latency of adding.
template <class T, class Function>
HWY_INLINE T sum_of(std::span<const T> values, Function function) {
  const Index count = std::ssize(values);
  Vector<T> sums[4] = {hn::Zero(tag<T>), hn::Zero(tag<T>), hn::Zero(tag<T>), hn::Zero(tag<T>)};
  Index i = 0;
  for (; i + 4 * lanes<T> <= count; i += 4 * lanes<T>) {
    CELM_UNROLL for (Index v = 0; v < 4; ++v) sums[v] = sums[v] + function(load(&values[i + v * lanes<T>]));
  }
  auto total = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  for (; i < count; i += lanes<T>)
    total = total + hn::IfThenElseZero(hn::FirstN(tag<T>, count - i), function(load(&values[i], count - i)));
  return hn::GetLane(hn::SumOfLanes(tag<T>, total));
}

template <class T>
double centre(std::span<const T> in, std::span<const T> centre, T scale, std::span<T> out) {
  auto squares = hn::Zero(tag<T>);
  for (Index i = 0; i < std::ssize(in); i += lanes<T>) {
    const Index count = std::ssize(in) - i;
    const auto x = (load(&in[i], count) - load(&centre[i], count)) * broadcast(scale);
    squares = squares + x * x;
    store(x, &out[i], count);
  }
  return hn::GetLane(hn::SumOfLanes(tag<T>, squares));
}

template <class T>
void standardise(MatrixView<const T> in, MatrixView<T> out) {
  const auto count = static_cast<T>(in.cols);
  for (Index row = 0; row < in.rows; ++row) {
    const auto first = broadcast(in(row, 0));  // exact for a flat row, which its rounded mean is not
    const auto mean = broadcast(sum_of(in.row(row), [&](Vector<T> x) { return x - first; }) / count);
    const T squares = sum_of(in.row(row), [&](Vector<T> x) { return (x - first - mean) * (x - first - mean); });
    const auto scale = broadcast(squares > 0 ? 1 / std::sqrt(squares / count) : 1);
    transform(in.row(row), out.row(row), [=](Vector<T> x) { return (x - first - mean) * scale; });
  }
}

/// The rows of a band are normalised together, so that their roots and quotients fill vectors.
constexpr Index norm_band = 256;

template <class T, class Count>
void sum_squares(MatrixView<const T> rows, Count cols, T* HWY_RESTRICT sums) {
  for (Index row = 0; row < rows.rows; ++row) {
    if constexpr (std::same_as<Count, Index>) {
      sums[row] = sum_of(rows.row(row), [](Vector<T> x) { return x * x; });
    } else {
      sums[row] = 0;
      for (Index c = 0; c < cols; ++c) sums[row] += rows.data[row * cols + c] * rows.data[row * cols + c];
    }
  }
}

/// Multiplies each row by its scale, and limits its values.
template <class T, class Count>
void scale_rows(MatrixView<const T> rows, Count cols, const T* HWY_RESTRICT scales, T limit, MatrixView<T> out) {
  for (Index row = 0; row < rows.rows; ++row) {
    if constexpr (std::same_as<Count, Index>) {
      transform(rows.row(row), out.row(row),
                [scale = broadcast(scales[row]), most = broadcast(limit)](Vector<T> x) {
                  return hn::Min(most, hn::Max(hn::Neg(most), x * scale));
                });
    } else {
      for (Index c = 0; c < cols; ++c)
        out.data[row * cols + c] = std::min(std::max(rows.data[row * cols + c] * scales[row], -limit), limit);
    }
  }
}

/// 1 / sqrt(x), or zero where x is.
template <class T>
HWY_INLINE Vector<T> inverse_root(Vector<T> x) {
  return hn::IfThenZeroElse(x == hn::Zero(tag<T>), broadcast<T>(1) / hn::Sqrt(x));
}

template <class T>
void normalise(Batch<const T> in, T floor, T clip, Batch<T> out) {
  constexpr T unlimited = std::numeric_limits<T>::infinity();
  alignas(64) std::array<T, norm_band> squares{};
  alignas(64) std::array<T, norm_band> scales{};
  alignas(64) std::array<T, norm_band> clipped{};
  const Index band_rows = std::clamp<Index>(4096 / in.shape.size(), 1, norm_band);
  const MatrixView<const T> all = in.matrix();
  const MatrixView<T> results = out.matrix();
  with_small_constant(all.cols, [&](auto cols) {
    for (Index top = 0; top < all.rows; top += band_rows) {
      const MatrixView<const T> band = all.row_range(top, band_rows);
      const MatrixView<T> result = results.row_range(top, band_rows);
      sum_squares(band, cols, squares.data());
      for (Index i = 0; i < band.rows; i += lanes<T>)
        store(inverse_root<T>(load(&squares[i]) + broadcast(floor)), &scales[i]);
      scale_rows(band, cols, scales.data(), clip < 1 ? clip : unlimited, result);
      if (clip >= 1) continue;
      sum_squares<T>(result, cols, clipped.data());
      for (Index i = 0; i < band.rows; i += lanes<T>)
        store(hn::Sqrt(load(&squares[i])) * load(&scales[i]) * inverse_root<T>(load(&clipped[i])), &scales[i]);
      scale_rows<T>(result, cols, scales.data(), unlimited, result);
    }
  });
}

}  // namespace celm::backend::HWY_NAMESPACE
