#pragma once

// The boundary between the library and the integer kernels. Each kernel's file is built with its own -m flags,
// so it may share no inline function with the rest of the program: this header holds plain data only.

#include <cstddef>
#include <cstdint>

namespace celm::backend::integer {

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

/// Rows of unsigned bytes times one or two panels of `RoundedPanels`. A kernel may read the inputs, and write the
/// sums, of rows up to the next multiple of 32.
struct Sliver {
  const std::int32_t* inputs;
  Size count;   ///< of rows
  Size stride;  ///< words from row to row, and lines in a panel: a multiple of 16
  Size words;   ///< of a row that meet weights other than zero
  const std::int32_t* weights;
  Size width;          ///< 32, or 16 where vectors have 256 bits
  std::int32_t* sums;  ///< count x width
};

struct Kernels {
  void (*add_gram)(const Strip&);
  void (*multiply)(const Sliver&);
};

extern const Kernels avx2_kernels;
extern const Kernels avx_vnni_kernels;
extern const Kernels avx512_vnni_kernels;
extern const Kernels amx_kernels;

}  // namespace celm::backend::integer
