#pragma once

#include <algorithm>
#include <cmath>

#include <celm/filters/direction.hpp>
#include <celm/filters/k_means.hpp>
#include <celm/layers/average.hpp>
#include <celm/layers/convolution.hpp>
#include <celm/layers/gradient.hpp>
#include <celm/layers/landmarks.hpp>
#include <celm/layers/parallel.hpp>
#include <celm/layers/pooling.hpp>
#include <celm/layers/power.hpp>
#include <celm/layers/project.hpp>
#include <celm/layers/rectify.hpp>
#include <celm/layers/resize.hpp>
#include <celm/models/head.hpp>

namespace celm {

/// Brings images to the area of a square whose side is from 24 to `largest`, and to no more than 4:1.
inline Resize working_size(const Shape& image, Index largest) {
  const auto area = static_cast<double>(image.height() * image.width());
  const double side = std::clamp(std::sqrt(area), 24.0, static_cast<double>(largest));
  const double stretch = std::clamp(static_cast<double>(image.height()) / std::sqrt(area), 0.5, 2.0);
  return {std::lround(side * stretch), std::lround(side / stretch)};
}

/// What `fast`, `auto` and `best` are made of, in different sizes:
///
///     image -+- gradient directions ----------------------- PCA -+- RBF kernel against landmarks
///            +- k-means filters -+- more k-means filters -+- PCA -+
///                                +------------------------+
struct KernelNetwork {
  Index edge_components = 128;
  Index filters = 0;  ///< of the first stage; 0 leaves only the gradients
  Index deep_filters = 0;
  Index learned_components = 0;
  Index landmarks = 2048;
  double gamma = 1;
  double hardest = 1;
  bool flip = false;       ///< average the features with those of the mirror image
  bool is_coarse = false;  ///< pool over larger cells, for objects whose place varies

  /// For `rows` images of the working size.
  Sequential assemble(const Shape& image, Index rows, const Context& context) const {
    const bool rounded = context.allows_rounding();
    const auto branch = [&](const Sequential& features, Index components, double length) {
      const Project project{.count = std::min(components, rows),
                            .whitening = 0.4,
                            .samples = std::max<Index>(4096, 4 * components),
                            .rounded = rounded,
                            .length = length};
      return flip ? Sequential{Average{.layers = features, .flip = true}, project} : Sequential{features, project};
    };
    // Gradients are blind to colour, so where there is some they count for less.
    const Sequential edge_branch =
        branch(edges(image), edge_components, filters > 0 && image.channels() >= 3 ? 0.6 : 1);
    const Landmarks kernel = landmarks_for(rows, landmarks, gamma, hardest, context);
    if (filters == 0) return {edge_branch, kernel};
    return {Parallel{edge_branch, branch(learned(image, rounded), learned_components, 1)}, kernel};
  }

  /// This network or a smaller one, whose model file stays within the context's limit if any can.
  KernelNetwork shrunk_to_fit(const Shape& image, Index rows, Index classes, const Context& context) const {
    KernelNetwork network = *this;
    for (int step = 0; step <= 151 && context.max_model_bytes > 0; ++step) {
      const double share = std::pow(0.97, step);  // down to a hundredth
      const auto scaled = [&](Index count, double power) {
        return static_cast<Index>(std::ceil(static_cast<double>(count) * std::pow(share, power)));
      };
      network.edge_components = scaled(edge_components, 1);
      network.learned_components = scaled(learned_components, 1);
      network.filters = scaled(filters, 0.5);
      network.deep_filters = scaled(deep_filters, 0.7);
      network.landmarks = scaled(landmarks, 1);
      if (network.bytes(image, rows, classes, context) <= context.max_model_bytes) break;
    }
    return network;
  }

 private:
  /// A bound on the size of the model file.
  Index bytes(const Shape& image, Index rows, Index classes, const Context& context) const {
    constexpr Index description = 24'000;
    const Index edge = std::min(edge_components, rows);
    const Index deep = std::min(learned_components, rows);
    const Index whitened = 17 + filters / 2;
    Index values = (edges(image).output_shape(image).size() + 1) * edge +
                   (std::min(landmarks, rows) + 1) * (edge + deep + 1 + classes);
    if (filters > 0) {
      values += (learned(image, false).output_shape(image).size() + 1) * deep + 26 * filters * image.channels() +
                whitened * (2 * filters + 1 + 9 * deep_filters);
    }
    return description + 64 * classes + values * (context.precision == Precision::float64 ? 8 : 4);
  }

  /// Half-overlapping windows, about `cells` of them along a side of that length.
  template <class Pool>
  static Pool grid(Index side, Index cells) {
    const Index stride = side / cells;
    return {2 * stride + 1, stride, std::max<Index>(((cells + 1) * stride + 2 - side) / 2, 0)};
  }

  Sequential edges(const Shape& image) const {
    return {Gradient{}, Convolution{DirectionFilters{}}, Rectify{},
            grid<SmoothPool>(std::min(image.height(), image.width()), is_coarse ? 3 : 7), Power{}};
  }

  Sequential learned(const Shape& image, bool rounded) const {
    constexpr Index max_channels = 8;
    const auto convolution = [&](const Filters& bank, Index padding = 0) {
      return Convolution{.filters = bank, .padding = padding, .standardized = true, .rounded = rounded};
    };
    const Index cells = is_coarse ? 1 : 3;
    const Index patches = 150 * deep_filters;
    const Index halved = (std::min(image.height(), image.width()) - 1) / 2;
    const Sequential second_stage{
        convolution(
            WhiteningFilters{.count = std::min(16 + filters / 2, 2 * filters), .size = 1, .patches = patches}),
        convolution(KMeansFilters{.count = deep_filters, .size = 3, .patches = patches}),
        Rectify{.two_sided = true}, grid<SmoothRmsPool>(halved - 2, cells), Power{}};
    Sequential net{convolution(KMeansFilters{.count = filters, .size = 5, .floor = 0.003, .patches = patches}, 1),
                   Rectify{.threshold = 0.25, .two_sided = true}, SmoothPool{5, 2, 2}, Power{},
                   Parallel{grid<SmoothPool>(halved, cells), second_stage}};
    if (image.channels() <= max_channels) return net;
    return {convolution(WhiteningFilters{.count = max_channels, .size = 1, .power = 0}), net};
  }
};

}  // namespace celm
