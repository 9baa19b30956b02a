#include <vector>

#include <celm/backend/operations.hpp>

#include "kernels/footprints.hpp"

namespace celm::backend {

template <Scalar T>
void resize(Batch<const T> in, Batch<T> out, Interpolation interpolation) {
  const auto down = footprints<T>(in.shape.height(), out.shape.height(), interpolation);
  const auto across = footprints<T>(in.shape.width(), out.shape.width(), interpolation);
  const auto channels = static_cast<std::size_t>(in.shape.channels());
  std::vector<T> line(in.shape.item_size());
  T* pixel = out.data;
  for (Index image = 0; image < in.size; ++image) {
    for (const auto& rows : down) {
      blend<T>(rows, in.sample(image).data(), line);
      for (const auto& columns : across) {
        blend<T>(columns, line.data(), {pixel, channels});
        pixel += channels;
      }
    }
  }
}

template void resize(Batch<const float>, Batch<float>, Interpolation);
template void resize(Batch<const double>, Batch<double>, Interpolation);

}  // namespace celm::backend
