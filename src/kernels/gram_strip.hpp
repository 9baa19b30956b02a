#pragma once

// The boundary between `RoundedBlock` and the integer kernels. Each kernel's file is built with its own -m flags,
// so it may share no inline function with the rest of the program: this header holds plain data only.

#include <cstddef>
#include <cstdint>

namespace celm::backend::gram {

using Size = std::ptrdiff_t;

inline constexpr Size tile_size = 384;
inline constexpr Size panel_width = 16;

/// The words of scratch space that a kernel may use: one tile's panels at the greatest depth, and a margin.
inline constexpr Size scratch_words = (tile_size + 2 * panel_width) * 512;

/// Vectors in `RoundedBlock`'s layout.
struct Panels {
  const std::int32_t* words;
  const float* steps;
  Size count;  ///< a multiple of 32
};

/// Consecutive tiles of one tile row, to which a kernel adds rows.steps[i] * cols.steps[j] * dot(i, j).
struct Strip {
  Panels rows;
  Panels cols;
  Size lines;     ///< in each panel; a multiple of 16
  Size diagonal;  ///< entries with j > i + diagonal lie above the diagonal and may be skipped
  float* sums;    ///< entry (i, j) is at (j / tile_size * tile_size + i) * tile_size + j % tile_size
  std::int32_t* scratch;
};

using Kernel = void(const Strip&);

Kernel add_with_avx2;
Kernel add_with_avx_vnni;
Kernel add_with_avx512_vnni;
Kernel add_with_amx;

}  // namespace celm::backend::gram
