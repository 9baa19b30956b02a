#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include <celm/data/scenes.hpp>

namespace celm {

/// Intersection over union.
inline double overlap(const Box& a, const Box& b) {
  const Index width = std::min(a.x + a.width, b.x + b.width) - std::max(a.x, b.x);
  const Index height = std::min(a.y + a.height, b.y + b.height) - std::max(a.y, b.y);
  if (width <= 0 || height <= 0) return 0;
  return static_cast<double>(width * height) /
         static_cast<double>(a.width * a.height + b.width * b.height - width * height);
}

/// Non-maximum suppression: the most probable first, each stays unless it overlaps one that stayed by more than
/// `most`, whatever their classes.
std::vector<Object> suppress_overlaps(std::vector<Object> objects, double most);

/// Objects that were found, set against the true ones, as in PASCAL VOC since 2010.
class Detections {
 public:
  /// The most probable first, each is right if the true object of its class that it overlaps most is not yet taken,
  /// and overlaps it by `least` or more.
  void add(std::vector<Object> found, const std::vector<Object>& truth, double least = 0.5);

  /// The mean, over the class's true objects, of the best precision at which each is found.
  double average_precision(Index label) const;

  /// Over the classes that have true objects.
  double mean_average_precision() const;

 private:
  using Guess = std::pair<double, bool>;  // its probability, and whether it is right
  struct Tally {
    Index objects = 0;
    std::vector<Guess> guesses;
  };

  std::map<Index, Tally> classes_;
};

}  // namespace celm
