// Vector types and partial loads. Like every -inl.hpp file, it is included once for each Highway target.

/// Unrolls a loop over an array of vectors in full, so that they stay in registers.
#define CELM_UNROLL _Pragma("GCC unroll 32")

namespace celm::backend::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
constexpr hn::ScalableTag<T> tag;

template <class T>
using Vector = hn::Vec<hn::ScalableTag<T>>;

template <class T>
constexpr Index lanes = hn::MaxLanes(tag<T>);

constexpr bool has_32_registers = HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_NEON;

/// The channels that convolution and pooling work on at a time. A "sliver" is an image of that many.
template <class T>
constexpr Index sliver_channels = (has_32_registers ? 4 : 2) * lanes<T>;

/// Lays a sliver out in `buffer`, for the next of `channels_left`. Each pixel takes whole vectors.
template <class T>
MatrixView<T> sliver_in(T* buffer, Index pixels, Index channels_left) {
  const Index channels = std::min(channels_left, sliver_channels<T>);
  return {buffer, pixels, channels, round_up(channels, lanes<T>)};
}

/// Loads up to `count` values and fills the other lanes with zeros.
template <class T>
HWY_INLINE Vector<T> load(const T* from, Index count = lanes<T>) {
  if (HWY_LIKELY(count >= lanes<T>)) return hn::LoadU(tag<T>, from);

#if HWY_TARGET == HWY_AVX3
  return hn::MaskedLoad(hn::FirstN(tag<T>, count), tag<T>, from);
#else
  std::array<T, lanes<T>> padded{};
  for (Index i = 0; i < count; ++i) padded[i] = from[i];
  return hn::LoadU(tag<T>, padded.data());
#endif
}

/// Stores up to `count` lanes.
template <class T>
HWY_INLINE void store(Vector<T> vector, T* to, Index count = lanes<T>) {
  if (HWY_LIKELY(count >= lanes<T>)) return hn::StoreU(vector, tag<T>, to);

#if HWY_TARGET == HWY_AVX3
  hn::BlendedStore(vector, hn::FirstN(tag<T>, count), tag<T>, to);
#else
  std::array<T, lanes<T>> all;
  hn::StoreU(vector, tag<T>, all.data());
  for (Index i = 0; i < count; ++i) to[i] = all[i];
#endif
}

template <class T>
HWY_INLINE Vector<T> broadcast(T value) {
  return hn::Set(tag<T>, value);
}

}  // namespace celm::backend::HWY_NAMESPACE
