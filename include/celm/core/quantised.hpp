// Quantised weights are floats whose rows are each whole multiples of one step, from -63 to 63 of them. A model
// file holds such a matrix in bytes, and the integer kernels multiply by it without rounding it further.

#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include <celm/core/tensor.hpp>

namespace celm {

inline constexpr float max_level = 63;

/// It has only 16 significant bits, so that its multiples are exact, and a quantised row gives the same step again.
inline float step_of(std::span<const float> row) {
  float largest = 0;
  for (const float value : row) largest = std::max(largest, std::abs(value));
  return std::bit_cast<float>(std::bit_cast<std::uint32_t>(largest / max_level) & ~0xFFU);
}

/// The nearest number of steps.
inline float level_of(float value, float step) {
  return step > 0 ? std::clamp(std::nearbyint(value / step), -max_level, max_level) : 0;
}

inline Tensor<float> quantised(Tensor<float> matrix) {
  for (Index i = 0; i < matrix.rows(); ++i) {
    const float step = step_of(matrix.view().row(i));
    for (float& value : matrix.view().row(i)) value = step * level_of(value, step);
  }
  return matrix;
}

inline bool is_quantised(const Tensor<float>& matrix) {
  for (Index i = 0; i < matrix.rows(); ++i) {
    const float step = step_of(matrix.view().row(i));
    const auto is_whole = [step](float value) { return value == step * level_of(value, step); };
    if (!std::ranges::all_of(matrix.view().row(i), is_whole)) return false;
  }
  return true;
}

}  // namespace celm
