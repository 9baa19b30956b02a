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
  bool flip = false;  ///< average the features with those of the mirror image

  /// For `rows` images of the working size.
  Sequential assemble(const Shape& image, Index rows, const Context& context) const {
    const bool rounded = context.allows_rounding();
    const auto branch = [&](const Sequential& features, Index components) {
      const Project project{.count = std::min(components, rows),
                            .whitening = 0.4,
                            .samples = std::max<Index>(4096, 4 * components),
                            .rounded = rounded};
      return flip ? Sequential{Average{.layers = features, .flip = true}, project} : Sequential{features, project};
    };
    const Sequential edge_branch = branch(edges(image), edge_components);
    // With every sample a landmark, a smoother kernel carries over better to new objects. Few enough of them make
    // exact kernel ridge regression cheap.
    const bool takes_all = rows <= landmarks;
    const bool is_exact = takes_all && rows <= 1024;
    const Landmarks kernel{.count = std::min(landmarks, rows),
                           .gamma = takes_all ? gamma / 2 : gamma,
                           .hardest = hardest,
                           .nystrom = is_exact,
                           .rounded = rounded && !is_exact};
    if (filters == 0) return {edge_branch, kernel};
    return {Parallel{edge_branch, branch(learned(image, rounded), learned_components)}, kernel};
  }

 private:
  /// Half-overlapping windows, about `cells` of them along a side of that length.
  template <class Pool>
  static Pool grid(Index side, Index cells) {
    const Index stride = side / cells;
    return {2 * stride + 1, stride, std::max<Index>(((cells + 1) * stride + 2 - side) / 2, 0)};
  }

  static Sequential edges(const Shape& image) {
    return {Gradient{}, Convolution{DirectionFilters{}}, Rectify{},
            grid<SmoothPool>(std::min(image.height(), image.width()), 7), Power{}};
  }

  Sequential learned(const Shape& image, bool rounded) const {
    constexpr Index max_channels = 8;
    const auto convolution = [&](const Filters& bank, Index padding = 0) {
      return Convolution{.filters = bank, .padding = padding, .standardized = true, .rounded = rounded};
    };
    const Index patches = 150 * deep_filters;
    const Index halved = (std::min(image.height(), image.width()) - 1) / 2;
    const Sequential second_stage{
        convolution(
            WhiteningFilters{.count = std::min(16 + filters / 2, 2 * filters), .size = 1, .patches = patches}),
        convolution(KMeansFilters{.count = deep_filters, .size = 3, .patches = patches}),
        Rectify{.two_sided = true}, grid<SmoothRmsPool>(halved - 2, 3), Power{}};
    Sequential net{convolution(KMeansFilters{.count = filters, .size = 5, .floor = 0.003, .patches = patches}, 1),
                   Rectify{.threshold = 0.25, .two_sided = true}, SmoothPool{5, 2, 2}, Power{},
                   Parallel{grid<SmoothPool>(halved, 3), second_stage}};
    if (image.channels() <= max_channels) return net;
    return {convolution(WhiteningFilters{.count = max_channels, .size = 1, .power = 0}), net};
  }
};

}  // namespace celm
