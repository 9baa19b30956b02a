// Activations, centring and normalising.

namespace celm::backend::HWY_NAMESPACE {

template <Activation G, class T>
HWY_INLINE Vector<T> activated(Vector<T> x) {
  // The limit keeps exp finite, and later products clear of slow subnormal numbers.
  [[maybe_unused]] const auto limited = hn::Clamp(x, broadcast<T>(-36), broadcast<T>(36));
  if constexpr (G == Activation::relu) {
    return hn::Max(x, hn::Zero(tag<T>));
  } else if constexpr (G == Activation::sigmoid) {
    const auto one = broadcast<T>(1);
    return one / (one + hn::Exp(tag<T>, hn::Neg(limited)));
  } else if constexpr (G == Activation::tanh) {
    return hn::Tanh(tag<T>, limited);
  } else if constexpr (G == Activation::exp) {
    return hn::Exp(tag<T>, limited);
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

template <Activation G, class T>
void activate_all(std::span<T> values) {
  for (Index i = 0; i < std::ssize(values); i += lanes<T>) {
    const Index count = std::ssize(values) - i;
    store(activated<G, T>(load(&values[i], count)), &values[i], count);
  }
}

template <class T>
void activate(Activation activation, std::span<T> values) {
  switch (activation) {
    case Activation::identity:
      return;
    case Activation::relu:
      return activate_all<Activation::relu>(values);
    case Activation::sigmoid:
      return activate_all<Activation::sigmoid>(values);
    case Activation::tanh:
      return activate_all<Activation::tanh>(values);
    case Activation::exp:
      return activate_all<Activation::exp>(values);
    case Activation::sqrt:
      return activate_all<Activation::sqrt>(values);
    case Activation::sine:
      return activate_all<Activation::sine>(values);
    case Activation::step:
      return activate_all<Activation::step>(values);
    case Activation::gaussian:
      return activate_all<Activation::gaussian>(values);
    case Activation::wavelet:
      return activate_all<Activation::wavelet>(values);
    case Activation::square:
      return activate_all<Activation::square>(values);
  }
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
void normalise(MatrixView<const T> in, T floor, MatrixView<T> out) {
  for (Index row = 0; row < in.rows; ++row) {
    auto squares = hn::Zero(tag<T>);
    for (Index i = 0; i < in.cols; i += lanes<T>) {
      const auto x = load(&in(row, i), in.cols - i);
      squares = hn::MulAdd(x, x, squares);
    }
    const T total = hn::GetLane(hn::SumOfLanes(tag<T>, squares)) + floor;
    const auto scale = broadcast(total > 0 ? 1 / std::sqrt(total) : 0);
    for (Index i = 0; i < in.cols; i += lanes<T>)
      store(load(&in(row, i), in.cols - i) * scale, &out(row, i), in.cols - i);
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

/// Copies rows of at most a sliver's channels.
template <class T, class Read = Unchanged<T>>
void copy_pixels(MatrixView<const T> from, MatrixView<T> to, Read read = {}) {
  for (Index c = 0; c < from.cols; c += lanes<T>) {
    const Index count = from.cols - c;
    for (Index pixel = 0; pixel < from.rows; ++pixel)
      store(read(load(&from(pixel, c), count)), &to(pixel, c), count);
  }
}

}  // namespace celm::backend::HWY_NAMESPACE
