// Activations, and centring.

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

}  // namespace celm::backend::HWY_NAMESPACE
