// Reading an image between its pixels.

namespace celm::backend::HWY_NAMESPACE {

/// In two passes over a band of pixels, which the compiler vectorises: where to read, and then the reading.
template <class T>
void warp(const Shape& shape, std::span<const T> image, std::span<const float> places, std::span<T> out) {
  constexpr Index band = 256;
  const auto channels = static_cast<int>(shape.channels());
  const auto row = static_cast<int>(shape.item_size());
  const auto last_row = static_cast<int>(shape.height() - 1);
  const auto last_col = static_cast<int>(shape.width() - 1);
  std::array<int, band> corners;  // where the upper left pixels are
  std::array<int, band> rights;   // and the steps to their neighbours
  std::array<int, band> belows;
  std::array<T, band> downs;
  std::array<T, band> acrosses;
  for (Index first = 0; first < std::ssize(places) / 2; first += band) {
    const Index count = std::min(band, std::ssize(places) / 2 - first);
    const auto split = [](float place, int last, T& fraction) {
      const int whole = std::clamp(static_cast<int>(place), 0, last);
      const float rest = place - static_cast<float>(whole);
      fraction = rest > 0 ? rest : 0;  // past the last pixel, its neighbour is itself
      return whole;
    };
    for (Index i = 0; i < count; ++i) {
      const int top = split(places[2 * (first + i)], last_row, downs[i]);
      const int left = split(places[2 * (first + i) + 1], last_col, acrosses[i]);
      corners[i] = top * row + left * channels;
      rights[i] = left < last_col ? channels : 0;
      belows[i] = top < last_row ? row : 0;
    }
    with_small_constant(channels, [&](auto depth) {
      const T* HWY_RESTRICT const from = image.data();
      T* HWY_RESTRICT const to = out.data() + first * depth;
      for (Index i = 0; i < count; ++i) {
        const T* const upper = from + corners[i];
        const T* const lower = upper + belows[i];
        const Index right = rights[i];
        const T across = acrosses[i];
        const T down = downs[i];
        for (Index c = 0; c < depth; ++c) {
          const T above = upper[c] + across * (upper[c + right] - upper[c]);
          const T below = lower[c] + across * (lower[c + right] - lower[c]);
          to[i * depth + c] = above + down * (below - above);
        }
      }
    });
  }
}

}  // namespace celm::backend::HWY_NAMESPACE
