#pragma once

// The `Sliver` kernel for vector instruction sets. `Isa` is as in vector_gram.hpp, with one more member:
//   dot_bytes(sum, a, b)   sum + the products of a's unsigned bytes and b's signed ones, within each lane

#include "kernels/integer/interface.hpp"

namespace celm::backend::integer {

template <class Isa>
class VectorSliver {
 public:
  static void multiply(const Sliver& sliver) {
    for (Size col = 0; col < sliver.width; col += lanes * Isa::vectors) {
      Size row = 0;
      for (; row + Isa::rows <= sliver.count; row += Isa::rows) multiply_rows<Isa::rows>(sliver, row, col);
      for (; row < sliver.count; ++row) multiply_rows<1>(sliver, row, col);
    }
  }

 private:
  using Words = Isa::Words;
  static constexpr Size lanes = sizeof(Words) / 4;

  template <Size Rows>
  static void multiply_rows(const Sliver& sliver, Size row, Size col) {
    const std::int32_t* const inputs = sliver.inputs + row * sliver.stride;
    const std::int32_t* const weights = sliver.weights + col * sliver.stride;
    const Size to_next = lanes < panel_width ? lanes : panel_width * sliver.stride;
    Words sums[Rows * Isa::vectors] = {};
#pragma GCC unroll 2
    for (Size k = 0; k < sliver.words; ++k) {
#pragma GCC unroll 32
      for (Size s = 0; s < Rows * Isa::vectors; ++s) {
        Words right;
        __builtin_memcpy(&right, weights + k * panel_width + s % Isa::vectors * to_next, sizeof right);
        sums[s] = Isa::dot_bytes(sums[s], Words{} + inputs[s / Isa::vectors * sliver.stride + k], right);
      }
    }
    std::int32_t* const out = sliver.sums + row * sliver.width + col;
    const Size width = sliver.width;
#pragma GCC unroll 32
    for (Size s = 0; s < Rows * Isa::vectors; ++s) {
      const Words sum = sums[s];
      __builtin_memcpy(out + s / Isa::vectors * width + s % Isa::vectors * lanes, &sum, sizeof sum);
    }
  }
};

}  // namespace celm::backend::integer
