#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <celm/backend/operations.hpp>
#include <celm/core/context.hpp>
#include <celm/core/eigen.hpp>
#include <celm/core/fields.hpp>
#include <celm/data/sampling.hpp>
#include <celm/solvers/principal.hpp>

namespace celm {

inline void list_patches_option(Fields& list, Index& patches) {
  list.option("patches", patches, {1, 1e7}, "random patches to learn from");
}

/// Throws unless patches have as many principal directions as a bank of that shape has filters.
inline void require_directions(std::string_view bank, const Shape& filters) {
  if (filters[0] > filters.item_size()) {
    throw UsageError(bank, ": patches of ", filters.item(), " have only ", filters.item_size(),
                     " principal directions, not ", filters[0], "; use fewer or larger filters");
  }
}

/// `count` patches of size x size x channels, from random places in at most `max_images` random images.
/// It checks that there is memory for some copies of them and of their covariance.
template <Scalar T>
Tensor<T> sample_patches(const Source& images, Index size, Index count, const Context& context,
                         Index max_images = 1000) {
  const Shape places = backend::Window{.size = size}.output_shape(images.shape(), 1, "patch sampling");
  if (images.size() == 0) throw Error("filters cannot be learned from no images");
  const Index channels = images.shape().channels();
  const auto width = static_cast<double>(size * size * channels);
  context.spare_memory(width * (3.0 * sizeof(T) * static_cast<double>(count) + 32 * width),
                       concat("learning from ", count, " patches of ", width, " values"));
  Random random = context.random();
  const Index image_row = images.shape().item_size();
  const std::vector<Index> chosen =
      random_indices(images.size(), std::min(count, max_images), Random{random.bits()});
  std::vector<Index> corners(count);
  for (Index& corner : corners) {
    corner = random.below(places.height()) * image_row;
    corner += random.below(places.width()) * channels;
  }

  auto patches = Tensor<T>::uninitialized({count, size, size, channels});
  images.visit<T>(chosen, [&](Index first, Batch<T> chunk) {
    for (Index i = 0; i < chunk.size; ++i) {
      for (Index p = first + i; p < count; p += std::ssize(chosen)) {
        copy(MatrixView<const T>{&chunk.sample(i)[corners[p]], size, size * channels, image_row},
             MatrixView<T>{&patches(p, 0), size, size * channels});
      }
    }
  });
  return patches;
}

/// The rows whose mean square is over a tenth of that of all, and then others if there are fewer than `least`.
template <Scalar T>
Tensor<T> without_flat_rows(const Tensor<T>& rows, Index least) {
  const T flat = map(rows).square().mean() / 10;
  std::vector<Index> order = first_indices(rows.rows());
  const auto rest = std::stable_partition(order.begin(), order.end(),
                                          [&](Index i) { return map(rows.view().row(i)).square().mean() > flat; });
  order.resize(std::max(least, rest - order.begin()));
  return rows.pick(order);
}

/// Subtracts each row's own mean.
template <Scalar T>
void remove_row_means(Tensor<T>& rows) {
  for (Index i = 0; i < rows.rows(); ++i) map(rows.view().row(i)) -= map(rows.view().row(i)).mean();
}

}  // namespace celm
