#pragma once

#include <vector>

#include <celm/core/tensor.hpp>

namespace celm {

/// A division of an image's pixels into parts that are numbered from 0.
struct Regions {
  Index count = 0;
  std::vector<Index> of_pixel{};  ///< row after row
};

/// About `count` connected regions of like colour, by SLIC (Achanta et al. 2012): k-means on
/// |colour|^2 + (compactness / their usual side)^2 |place|^2, where each centre looks only at the pixels near it.
/// Colour is CIELAB for three channels, and otherwise 100 times the values.
Regions superpixels(const Tensor<float>& image, Index count, double compactness = 10);

}  // namespace celm
