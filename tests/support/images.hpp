#pragma once

#include <cmath>
#include <numbers>
#include <vector>

#include <celm/data/dataset.hpp>
#include <celm/layers/layer.hpp>

namespace celm::test {

/// Noisy stripes of any phase, whose direction is the class. Every class has the same mean image, so a linear
/// classifier of the pixels can only guess.
inline Dataset stripes(Index count, const Shape& shape = {12, 12, 1}, std::uint64_t seed = 1, Index classes = 3) {
  using std::numbers::pi;
  Random random{seed};
  Tensor<std::uint8_t> images{shape.times(count)};
  std::vector<Index> labels;
  for (Index i = 0; i < count; ++i) {
    labels.push_back(i % classes);
    const double angle = pi * static_cast<double>(labels.back()) / static_cast<double>(classes);
    const double phase = random.uniform(0, 2 * pi);
    for (Index k = 0; k < shape.size(); ++k) {
      const auto [y, x] = std::div(k / shape.channels(), shape.width());
      const double across = static_cast<double>(x) * std::cos(angle) + static_cast<double>(y) * std::sin(angle);
      images(i, k) = static_cast<std::uint8_t>(128 + 80 * std::sin(1.2 * across + phase) + random.uniform(-40, 40));
    }
  }
  return Dataset::labelled(std::move(images), labels);
}

/// Each class is a smooth random pattern, which its images show with noise, moved by up to `shift` pixels.
inline Dataset patterns(Index count, Index classes, std::uint64_t seed = 1, double noise = 0.3, Index side = 24,
                        double shift = 0) {
  Random random{seed};
  Tensor<float> images{Shape{count, side, side, 1}};
  std::vector<Index> labels;
  for (Index i = 0; i < count; ++i) {
    labels.push_back(i % classes);
    Random pattern{static_cast<std::uint64_t>(labels.back())};
    const double down = random.uniform(-shift, shift);
    const double across = random.uniform(-shift, shift);
    for (float& value : images.view().row(i)) value = static_cast<float>(0.5 + noise * random.normal());
    for (int wave = 0; wave < 6; ++wave) {
      const std::array shape{pattern.uniform(-20, 20), pattern.uniform(-20, 20), pattern.uniform(0, 7)};
      for (Index k = 0; k < side * side; ++k) {
        const auto [y, x] = std::div(k, side);
        const double along =
            shape[0] * (static_cast<double>(y) + down) + shape[1] * (static_cast<double>(x) + across);
        images(i, k) += static_cast<float>(0.08 * std::sin(along / static_cast<double>(side) + shape[2]));
      }
    }
  }
  return Dataset::labelled(std::move(images), labels);
}

/// The output of a fitted layer for each entry of the input's first axis.
template <Scalar T>
Tensor<T> applied(const Layer& layer, const Tensor<T>& input) {
  Tensor<T> output{layer.output_shape(input.shape().item()).times(input.rows())};
  layer.apply<T>(input.batch(), output.batch());
  return output;
}

}  // namespace celm::test
