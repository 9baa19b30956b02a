#pragma once

// The integer Gram kernel for instruction sets that multiply 32-bit lanes of packed values. `Isa` gives:
//   Words, Floats    vector types
//   rows, vectors    the block of sums that stays in registers
//   passes, unpack   how many lanes a word of four values takes, and the lane of each pass
//   bias             what is added to the left factor's bytes to make them unsigned
//   dot(sum, a, b)   sum + the products within each lane
// Everything is a member of `VectorGram<Isa>`, and each Isa is local to its file, so no code is shared.

#include "kernels/integer/interface.hpp"

namespace celm::backend::integer {

template <class Isa>
class VectorGram {
 public:
  static void add(const Strip& strip) {
    std::int32_t* const right = strip.scratch;
    std::int32_t* const left = right + chunk * width;
    for (Size line = 0; line < strip.lines; line += chunk / Isa::passes) {
      const Size remaining = (strip.lines - line) * Isa::passes;
      const Size depth = remaining < chunk ? remaining : chunk;
      pack_left(strip, line, depth, left);
      for (Size col = 0; col < strip.cols.count; col += width) {
        Words start[Isa::vectors];
        pack_right(strip, line, depth, col, right, start);
        for (Size row = 0; row < strip.rows.count; row += Isa::rows) {
          if (col < row + Isa::rows + strip.diagonal)
            multiply(strip, row, col, left + row * depth, right, depth, start);
        }
      }
    }
  }

 private:
  using Words = Isa::Words;
  using Floats = Isa::Floats;
  static constexpr Size lanes = sizeof(Words) / 4;
  static constexpr Size width = lanes * Isa::vectors;

  /// Lanes of depth at a time: the right sliver then stays in L1, and the left factor in L2.
  static constexpr Size chunk = 256;

  template <class Vector>
  static Vector load(const void* from) {
    Vector vector;
    __builtin_memcpy(&vector, from, sizeof vector);
    return vector;
  }

  static Words load_unpacked(const Panels& panels, Size lines, Size vector, Size line, Size k) {
    const Size at = (vector / panel_width * lines + line + k / Isa::passes) * panel_width + vector % panel_width;
    return Isa::unpack(load<Words>(panels.words + at), k % Isa::passes);
  }

  /// Slivers of `rows` vectors, interleaved.
  static void pack_left(const Strip& strip, Size line, Size depth, std::int32_t* packed) {
    for (Size row = 0; row < strip.rows.count; row += lanes) {
      for (Size k = 0; k < depth; ++k) {
        const Words words = load_unpacked(strip.rows, strip.lines, row, line, k) ^ Isa::bias;
        for (Size i = 0; i < lanes; i += Isa::rows) {
          __builtin_memcpy(packed + (row + i) * depth + k * Isa::rows,
                           reinterpret_cast<const char*>(&words) + 4 * i, 4 * Isa::rows);
        }
      }
    }
  }

  /// One sliver of `width` vectors, and the starting sums that cancel the left factor's bias.
  static void pack_right(const Strip& strip, Size line, Size depth, Size col, std::int32_t* packed, Words* start) {
    for (Size v = 0; v < Isa::vectors; ++v) {
      Words excess{};
      for (Size k = 0; k < depth; ++k) {
        const Words words = load_unpacked(strip.cols, strip.lines, col + v * lanes, line, k);
        __builtin_memcpy(packed + k * width + v * lanes, &words, sizeof words);
        if constexpr (Isa::bias != 0) excess = Isa::dot(excess, Words{} + Isa::bias, words);
      }
      start[v] = -excess;
    }
  }

  static void multiply(const Strip& strip, Size row, Size col, const std::int32_t* left, const std::int32_t* right,
                       Size depth, const Words* start) {
    float* const out = strip.sums + (col / tile_size * tile_size + row) * tile_size + col % tile_size;
    Words sums[Isa::rows * Isa::vectors];
#pragma GCC unroll 32
    for (Size s = 0; s < Isa::rows * Isa::vectors; ++s) {
      sums[s] = start[s % Isa::vectors];
      __builtin_prefetch(out + s / Isa::vectors * tile_size + s % Isa::vectors * lanes, 1);
    }
    const auto add_products = [&](Size k) {
#pragma GCC unroll 32
      for (Size s = 0; s < Isa::rows * Isa::vectors; ++s) {
        sums[s] = Isa::dot(sums[s], Words{} + left[k * Isa::rows + s / Isa::vectors],
                           load<Words>(right + k * width + s % Isa::vectors * lanes));
      }
    };
    if constexpr (Isa::passes > 1) {  // unrolled, its products crowd the sums out of the registers
      for (Size k = 0; k < depth; ++k) add_products(k);
    } else {
#pragma GCC unroll 4
      for (Size k = 0; k < depth; ++k) add_products(k);
    }
#pragma GCC unroll 32
    for (Size s = 0; s < Isa::rows * Isa::vectors; ++s) {
      const Size i = s / Isa::vectors;
      const Size j = s % Isa::vectors * lanes;
      const Floats steps = load<Floats>(strip.cols.steps + col + j) * strip.rows.steps[row + i];
      const Floats total = load<Floats>(out + i * tile_size + j) + __builtin_convertvector(sums[s], Floats) * steps;
      __builtin_memcpy(out + i * tile_size + j, &total, sizeof total);
    }
  }
};

/// What both widths of VNNI share: vpdpbusd takes a word as it is, but its left bytes must be unsigned.
template <Size Bytes>
struct VnniLayout {
  using Words [[gnu::vector_size(Bytes)]] = std::int32_t;
  using Floats [[gnu::vector_size(Bytes)]] = float;
  static constexpr Size passes = 1;
  static constexpr auto bias = static_cast<std::int32_t>(0x80808080);
  static Words unpack(Words words, Size /*pass*/) { return words; }
};

}  // namespace celm::backend::integer
