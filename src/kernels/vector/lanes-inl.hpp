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

// Fewer values than a vector has. Before AVX-512, masked moves may be slow or fault, so these go half by half.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_part(Tag whole, const hn::TFromD<Tag>* from, Index count) {
#if HWY_TARGET == HWY_AVX3
  return hn::MaskedLoad(hn::FirstN(whole, count), whole, from);
#else
  if constexpr (constexpr Index middle = hn::MaxLanes(Tag{}) / 2; middle > 0) {
    constexpr hn::Half<Tag> half;
    if (count < middle) return hn::Combine(whole, hn::Zero(half), load_part(half, from, count));
    return hn::Combine(whole, load_part(half, from + middle, count - middle), hn::LoadU(half, from));
  }
  return hn::Zero(whole);
#endif
}

template <class Tag>
HWY_INLINE void store_part(Tag /*whole*/, hn::Vec<Tag> vector, hn::TFromD<Tag>* to, Index count) {
#if HWY_TARGET == HWY_AVX3
  hn::BlendedStore(vector, hn::FirstN(Tag{}, count), Tag{}, to);
#else
  if constexpr (constexpr Index middle = hn::MaxLanes(Tag{}) / 2; middle > 0) {
    constexpr hn::Half<Tag> half;
    if (count < middle) return store_part(half, hn::LowerHalf(half, vector), to, count);
    hn::StoreU(hn::LowerHalf(half, vector), half, to);
    store_part(half, hn::UpperHalf(half, vector), to + middle, count - middle);
  }
#endif
}

/// Loads up to `count` values and fills the other lanes with zeros.
template <class T>
HWY_INLINE Vector<T> load(const T* from, Index count = lanes<T>) {
  return HWY_LIKELY(count >= lanes<T>) ? hn::LoadU(tag<T>, from) : load_part(tag<T>, from, count);
}

/// Stores up to `count` lanes.
template <class T>
HWY_INLINE void store(Vector<T> vector, T* to, Index count = lanes<T>) {
  if (HWY_LIKELY(count >= lanes<T>)) return hn::StoreU(vector, tag<T>, to);
  store_part(tag<T>, vector, to, count);
}

template <class T>
HWY_INLINE Vector<T> broadcast(T value) {
  return hn::Set(tag<T>, value);
}

}  // namespace celm::backend::HWY_NAMESPACE
