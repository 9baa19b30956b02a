#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <celm/data/picture.hpp>

namespace celm {

/// A class for each pixel, height x width, as a place in a list of names.
using Mask = Tensor<std::int16_t>;

/// Such a pixel is neither learned from nor scored.
inline constexpr std::int16_t unlabelled = -1;

struct Object {
  Box box{};
  Index label = 0;         ///< a place in a list of names
  double probability = 1;  ///< of one that was found
};

/// An image of any size, with a mask of that size to learn segmentation from, or objects to learn detection from.
struct Scene {
  Tensor<float> image{};  ///< height x width x channels
  Mask mask{};
  std::vector<Object> objects{};
};

/// Scenes that are read by index, any number of times and from any thread.
struct Scenes {
  std::vector<std::string> classes{};
  Index size = 0;
  std::function<Scene(Index)> read{};

  static Scenes of(std::vector<Scene> scenes, std::vector<std::string> classes) {
    const auto held = std::make_shared<const std::vector<Scene>>(std::move(scenes));
    return {std::move(classes), std::ssize(*held), [held](Index index) { return (*held)[index]; }};
  }

  /// Up to `count` of them, from `first` on.
  Scenes range(Index first, Index count = Shape::max_size) const {
    if (first < 0 || first > size || count < 0)
      throw UsageError("there are ", size, " scenes, and no ", count, " from number ", first, " on");
    return {classes, std::min(count, size - first),
            [all = read, first](Index index) { return all(first + index); }};
  }

  /// Reads one, and checks that its parts agree.
  Scene at(Index index) const;
};

/// The same pixels at another size, each from the nearest one.
Mask resized(const Mask& mask, Index height, Index width);

/// The labelled pixels of one mask, in two parts.
struct MaskSplit {
  Mask train;
  Mask test;
};

/// A random share of each class, rounded up, to train on. Most test pixels then have a training pixel of their own
/// class close by, which flatters any model that looks at a window.
MaskSplit split_at_random(const Mask& mask, double share, std::uint64_t seed = 0);

/// The same share as one piece at a random side of each class. Pixels within `margin` of any of those are in
/// neither part.
MaskSplit split_apart(const Mask& mask, double share, Index margin, std::uint64_t seed = 0);

}  // namespace celm
