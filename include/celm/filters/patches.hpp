#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <celm/backend/operations.hpp>
#include <celm/core/eigen.hpp>
#include <celm/data/sampling.hpp>

namespace celm {

/// `count` patches of size x size x channels, from random places in at most `max_images` random images.
template <Scalar T>
Tensor<T> sample_patches(const Source& images, Index size, Index count, Random random, Index max_images = 1000) {
  const Shape places = backend::Window{.size = size}.output_shape(images.shape(), 1, "patch sampling");
  if (images.size() == 0) throw Error("filters cannot be learned from no images");
  const Index channels = images.shape().channels();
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

/// Subtracts each row's own mean.
template <Scalar T>
void remove_row_means(Tensor<T>& rows) {
  for (Index i = 0; i < rows.rows(); ++i) map(rows.view().row(i)) -= map(rows.view().row(i)).mean();
}

/// Scales each row to length 1, unless it is zero.
template <Scalar T>
void normalise_rows(Tensor<T>& rows) {
  for (Index i = 0; i < rows.rows(); ++i) map(rows.view().row(i)).matrix().normalize();
}

}  // namespace celm
