// Functions of single values.

namespace celm::backend::HWY_NAMESPACE {

/// e^x = 2^n e^r for a whole n and |r| < 0.35, with Taylor's series for e^r. The result must be a normal number,
/// which saves a third of the work of Highway's.
template <class T>
HWY_INLINE Vector<T> exponential(Vector<T> x) {
  constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
  constexpr int degree = std::same_as<T, float> ? 7 : 12;
  constexpr hn::RebindToSigned<hn::ScalableTag<T>> whole_tag;
  constexpr long double ln2_head = 355.0L / 512;                       // its products with n are exact
  const auto rounder = broadcast<T>(Index{3} << (fraction_bits - 1));  // adding it leaves n in the lowest bits
  const auto shifted = hn::MulAdd(x, broadcast(std::numbers::log2e_v<T>), rounder);
  const auto n = shifted - rounder;
  const auto r = hn::MulAdd(n, broadcast<T>(ln2_head - std::numbers::ln2_v<long double>),
                            hn::MulAdd(n, broadcast<T>(-ln2_head), x));
  double coefficient = 1;
  CELM_UNROLL for (int k = 2; k <= degree; ++k) coefficient /= k;
  auto series = broadcast(static_cast<T>(coefficient));
  CELM_UNROLL for (int k = degree; k > 0; --k) series =
      hn::MulAdd(series, r, broadcast(static_cast<T>(coefficient *= k)));
  return hn::BitCast(
      tag<T>, hn::BitCast(whole_tag, series) + hn::ShiftLeft<fraction_bits>(hn::BitCast(whole_tag, shifted)));
}

template <Activation G, class T>
HWY_INLINE Vector<T> activated(Vector<T> x) {
  // The limit keeps exp finite, and later products clear of slow subnormal numbers.
  [[maybe_unused]] const auto limited = hn::Clamp(x, broadcast<T>(-36), broadcast<T>(36));
  if constexpr (G == Activation::relu) {
    return hn::Max(x, hn::Zero(tag<T>));
  } else if constexpr (G == Activation::sigmoid) {
    const auto one = broadcast<T>(1);
    return one / (one + exponential<T>(hn::Neg(limited)));
  } else if constexpr (G == Activation::tanh) {
    return hn::Tanh(tag<T>, limited);
  } else if constexpr (G == Activation::exp) {
    return exponential<T>(limited);
  } else if constexpr (G == Activation::sqrt) {
    return hn::CopySignToAbs(hn::Sqrt(hn::Abs(x)), x);
  } else if constexpr (G == Activation::sine) {
    return hn::Sin(tag<T>, hn::Clamp(x, broadcast<T>(-30'000), broadcast<T>(30'000)));
  } else if constexpr (G == Activation::step) {
    return hn::IfThenElseZero(x > hn::Zero(tag<T>), broadcast<T>(1));
  } else if constexpr (G == Activation::gaussian) {
    return activated<Activation::exp, T>(hn::Neg(x * x));
  } else if constexpr (G == Activation::wavelet) {
    return hn::Cos(tag<T>, limited * broadcast<T>(1.75)) *
           activated<Activation::exp, T>(x * x * broadcast<T>(-0.5));
  } else if constexpr (G == Activation::square) {
    return x * x;
  } else {
    return x;
  }
}

/// out = f(in), vector by vector. They may be the same.
template <class T, class Function>
HWY_INLINE void transform(std::span<const T> in, std::span<T> out, Function function) {
  const Index count = std::ssize(in);
  Index i = 0;
  for (; i + lanes<T> <= count; i += lanes<T>) store(function(load(&in[i])), &out[i]);
  if (i < count) store(function(load(&in[i], count - i)), &out[i], count - i);
}

template <Activation G, class T>
void activate_all(std::span<const T> in, std::span<T> out) {
  transform(in, out, [](Vector<T> x) { return activated<G, T>(x); });
}

template <class T, std::size_t... Kinds>
constexpr auto all_activations(std::index_sequence<Kinds...> /*kinds*/) {
  return std::array{activate_all<static_cast<Activation>(Kinds), T>...};
}

template <class T>
void activate(Activation activation, std::span<const T> in, std::span<T> out) {
  static constexpr auto all = all_activations<T>(std::make_index_sequence<names_of(Activation{}).size()>{});
  if (activation != Activation::identity || in.data() != out.data())
    all[static_cast<std::size_t>(activation)](in, out);
}

template <class T>
void activate_sliver(Activation activation, MatrixView<T> sliver) {
  const std::span<T> values{sliver.data, static_cast<std::size_t>(sliver.rows * sliver.stride)};
  activate<T>(activation, values, values);
}

template <class T>
void scale(std::span<const T> in, T factor, std::span<T> out) {
  transform(in, out, [factor](Vector<T> x) { return x * broadcast(factor); });
}

template <class T>
void power(std::span<const T> in, T exponent, std::span<T> out) {
  transform(in, out, [exponent](Vector<T> x) {
    const auto logarithm = hn::Log(tag<T>, hn::Max(hn::Abs(x), broadcast(std::numeric_limits<T>::min())));
    const auto magnitude = hn::Exp(tag<T>, logarithm * broadcast(exponent));
    return hn::IfThenZeroElse(x == hn::Zero(tag<T>), hn::CopySignToAbs(magnitude, x));
  });
}

/// As plain loops, which the compiler vectorises across pixels where there are few channels.
template <class T, class Count>
void rectify_both_sides(const T* HWY_RESTRICT in, Index pixels, Count channels, T threshold, T* HWY_RESTRICT out) {
  for (Index pixel = 0; pixel < pixels; ++pixel) {
    for (Index c = 0; c < channels; ++c) {
      const T above = in[pixel * channels + c] - threshold;
      const T below = -in[pixel * channels + c] - threshold;
      out[2 * pixel * channels + c] = above > 0 ? above : 0;
      out[(2 * pixel + 1) * channels + c] = below > 0 ? below : 0;
    }
  }
}

// What a kernel may apply to each vector as it reads it.

template <class T>
struct Unchanged {
  HWY_INLINE Vector<T> operator()(Vector<T> x) const { return x; }
};

template <class T>
struct Rectified {
  T sign;
  T threshold;

  HWY_INLINE Vector<T> operator()(Vector<T> x) const {
    return hn::Max(hn::MulAdd(x, broadcast(sign), broadcast(-threshold)), hn::Zero(tag<T>));
  }
};

template <class T>
void rectify(const Rectify& rule, MatrixView<const T> in, T* out) {
  const auto threshold = static_cast<T>(rule.threshold);
  const auto count = static_cast<std::size_t>(in.rows * in.cols);
  if (rule.sides == 1) return transform<T>({in.data, count}, {out, count}, Rectified<T>{1, threshold});
  with_small_constant(in.cols,
                      [&](auto channels) { rectify_both_sides(in.data, in.rows, channels, threshold, out); });
}

template <class T, class Read = Unchanged<T>>
void copy_pixels(MatrixView<const T> from, MatrixView<T> to, Read read = {}) {
  for (Index pixel = 0; pixel < from.rows; ++pixel) transform(from.row(pixel), to.row(pixel), read);
}

}  // namespace celm::backend::HWY_NAMESPACE
