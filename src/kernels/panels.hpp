#pragma once

// The layouts in which the kernels read weights of outputs x inputs. `Weights::layout` makes each one once.

#include <cstdint>

#include <celm/core/weights.hpp>

namespace celm::backend {

/// An even number of panels, one in each row, each the transpose of `width` rows of the weights.
template <Scalar T>
struct Panels {
  static constexpr Index width = 64 / sizeof(T);  ///< one value of each row fills a cache line
  Tensor<T> values;

  explicit Panels(const Weights& weights);
};

/// Each row rounded to steps of 1/63 of its largest magnitude, in `RoundedBlock`'s layout. With seven bits, AVX2
/// can add two products with unsigned bytes in 16 bits, so every instruction set gets the same sums.
struct RoundedPanels {
  static constexpr Index max_depth = 131'072;  ///< beyond it a sum could overflow
  Tensor<std::int32_t> words;
  Tensor<float> steps;
  Tensor<float> totals;          ///< of each row
  Tensor<float> rounded_totals;  ///< of each row's integers

  explicit RoundedPanels(const Weights& weights);
};

}  // namespace celm::backend
