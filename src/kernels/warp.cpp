#include <algorithm>

#include <celm/backend/operations.hpp>

namespace celm::backend {

template <Scalar T>
void warp(const Shape& shape, std::span<const T> image, std::span<const float> places, std::span<T> out) {
  const Index channels = shape.channels();
  const Index row = shape.item_size();
  const Index height = shape.height();
  const Index width = shape.width();
  T* pixel = out.data();
  for (std::size_t i = 0; i < places.size(); i += 2) {
    const float y = std::clamp(places[i], 0.0F, static_cast<float>(height - 1));
    const float x = std::clamp(places[i + 1], 0.0F, static_cast<float>(width - 1));
    const auto top = static_cast<Index>(y);
    const auto left = static_cast<Index>(x);
    const T down = y - static_cast<float>(top);
    const T across = x - static_cast<float>(left);
    const T* const upper = image.data() + top * row + left * channels;
    const T* const lower = top + 1 < height ? upper + row : upper;
    const Index right = left + 1 < width ? channels : 0;
    for (Index c = 0; c < channels; ++c) {
      const T above = upper[c] + across * (upper[c + right] - upper[c]);
      const T below = lower[c] + across * (lower[c + right] - lower[c]);
      *pixel++ = above + down * (below - above);
    }
  }
}

template void warp(const Shape&, std::span<const float>, std::span<const float>, std::span<float>);
template void warp(const Shape&, std::span<const double>, std::span<const float>, std::span<double>);

}  // namespace celm::backend
