#pragma once

#include <celm/eval/boxes.hpp>
#include <celm/models/scanning.hpp>

namespace celm::detail {

/// Every window of an image pyramid. On each level, objects of one height just fill the window.
class Pyramid {
 public:
  static constexpr double levels_per_octave = 3;

  Pyramid(const Scan& scan, const Tensor<float>& image) {
    require_image(image.shape(), "detection");
    const auto height = static_cast<double>(image.rows());
    const auto width = static_cast<double>(image.shape().width());
    const auto side = static_cast<double>(scan.window * scan.cell());
    const double octaves = std::log2(scan.largest / scan.smallest);
    if (!(scan.smallest >= side / 4 && octaves >= 0)) throw Error("the detector's range of sizes is damaged");
    levels_.resize(std::max(static_cast<std::size_t>(std::ceil(levels_per_octave * octaves)), std::size_t{1}));
    parallel_for(std::ssize(levels_), [&](Index k) {
      const double tall =
          scan.smallest * std::exp2(octaves * (static_cast<double>(k) + 0.5) / static_cast<double>(levels_.size()));
      const Shape shape = in_whole_cells(scan, height * side / tall, width * side / (tall * scan.aspect));
      Tensor<float> maps = maps_of(scan, conform(image.values(), image.shape(), shape));
      const Shape grid = maps.shape();
      levels_[k] = {windows_of(std::move(maps), scan.window), grid.width(),
                    height / static_cast<double>(grid.height()), width / static_cast<double>(grid.width())};
    });
    window_ = static_cast<double>(scan.window);
    for (const Level& level : levels_) size_ += level.windows.size();
  }

  Pyramid(const Pyramid&) = delete;
  Pyramid& operator=(const Pyramid&) = delete;

  /// For as long as the pyramid lives.
  Source windows() const {
    return {size_, levels_.front().windows.shape(), [this](Indices indices, auto out) {
              for (Index i = 0; i < out.size; ++i) {
                const auto [level, cell] = find(indices[i]);
                level->windows.read(Indices{&cell, 1}, out.range(i, 1));
              }
            }};
  }

  /// A window's box in the image. `change` moves it down and across by shares of its sides, and then multiplies its
  /// height and width by the exponentials of two more numbers.
  Box box(Index index, std::array<double, 4> change = {}) const {
    const auto [y, x, height, width] = frame(index);
    const double tall = height * std::exp(std::clamp(change[2], -4.0, 1.0));
    const double wide = width * std::exp(std::clamp(change[3], -4.0, 1.0));
    return {std::lround(x + change[1] * width - wide / 2), std::lround(y + change[0] * height - tall / 2),
            std::max<Index>(std::lround(wide), 1), std::max<Index>(std::lround(tall), 1)};
  }

  /// The change that turns a window's box into that one.
  std::array<double, 4> change(Index index, const Box& target) const {
    const auto [y, x, height, width] = frame(index);
    const auto tall = static_cast<double>(target.height);
    const auto wide = static_cast<double>(target.width);
    return {(static_cast<double>(target.y) + tall / 2 - y) / height,
            (static_cast<double>(target.x) + wide / 2 - x) / width, std::log(tall / height),
            std::log(wide / width)};
  }

 private:
  struct Level {
    Source windows;
    Index cols = 0;
    double down = 0;  // the sides of a cell, in the image's pixels
    double across = 0;
  };

  std::pair<const Level*, Index> find(Index index) const {
    const Level* level = levels_.data();
    while (index >= level->windows.size()) index -= level++->windows.size();
    return {level, index};
  }

  /// The row and column of its middle, its height and its width.
  std::array<double, 4> frame(Index index) const {
    const auto [level, cell] = find(index);
    const auto [row, col] = std::div(cell, level->cols);
    return {(static_cast<double>(row) + 0.5) * level->down, (static_cast<double>(col) + 0.5) * level->across,
            window_ * level->down, window_ * level->across};
  }

  std::vector<Level> levels_;
  double window_ = 0;
  Index size_ = 0;
};

}  // namespace celm::detail
