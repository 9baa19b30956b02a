// A tile register holds 16 lines of 64 bytes. Registers 0-3 sum a 32x32 block; 4-5 hold its rows and 6-7 its
// columns.

#include <immintrin.h>

#include "kernels/integer/interface.hpp"

namespace celm::backend::integer {
namespace {

constexpr Size block = 2 * panel_width;
constexpr Size line_bytes = 64;

struct alignas(64) TileConfiguration {
  std::uint8_t palette = 1;
  std::uint8_t reserved[15] = {};
  std::uint16_t bytes_per_line[16] = {64, 64, 64, 64, 64, 64, 64, 64};
  std::uint8_t lines[16] = {16, 16, 16, 16, 16, 16, 16, 16};
};

// Constant, because GCC 12 believes that ldtilecfg reads only 8 bytes and would drop stores to the rest.
constexpr TileConfiguration configuration;

/// The left factor wants one vector in each line: every square of 16x16 words is transposed.
void transpose_squares(const std::int32_t* __restrict from, Size words, std::int32_t* __restrict to) {
  for (Size square = 0; square < words; square += panel_width * panel_width) {
    for (Size i = 0; i < panel_width; ++i) {
      for (Size j = 0; j < panel_width; ++j) to[square + i * panel_width + j] = from[square + j * panel_width + i];
    }
  }
  asm volatile("" ::: "memory");  // GCC 12 does not know that tileloadd reads memory
}

/// Multiplies 32 rows, whose halves start at `left` and `next_left`, by two panels. Calls between(step) as it goes.
/// Signed rows come as transposed squares, and unsigned ones as a row-major matrix.
template <bool IsLeftSigned, class Between>
void multiply_block(const std::int32_t* left, const std::int32_t* next_left, Size left_stride,
                    const std::int32_t* right, Size lines, std::int32_t* dots, const Between& between) {
  const Size left_step = IsLeftSigned ? panel_width * panel_width : panel_width;
  _tile_zero(0);
  _tile_zero(1);
  _tile_zero(2);
  _tile_zero(3);
  for (Size step = 0; step < lines / panel_width; ++step) {
    _tile_loadd(4, left + step * left_step, 4 * left_stride);
    _tile_loadd(6, right + step * panel_width * panel_width, line_bytes);
    _tile_loadd(7, right + (step * panel_width + lines) * panel_width, line_bytes);
    _tile_loadd(5, next_left + step * left_step, 4 * left_stride);
    if constexpr (IsLeftSigned) {
      _tile_dpbssd(0, 4, 6);
      _tile_dpbssd(1, 4, 7);
      _tile_dpbssd(2, 5, 6);
      _tile_dpbssd(3, 5, 7);
    } else {
      _tile_dpbusd(0, 4, 6);
      _tile_dpbusd(1, 4, 7);
      _tile_dpbusd(2, 5, 6);
      _tile_dpbusd(3, 5, 7);
    }
    between(step);
  }
  _tile_stored(0, dots, 4 * block);
  _tile_stored(1, dots + panel_width, 4 * block);
  _tile_stored(2, dots + panel_width * block, 4 * block);
  _tile_stored(3, dots + panel_width * block + panel_width, 4 * block);
}

void add_block(const Strip& strip, Size row, Size col) {
  const std::int32_t* left = strip.scratch + row * strip.lines;
  float* const out = strip.sums + (col / tile_size * tile_size + row) * tile_size + col % tile_size;
  alignas(64) std::int32_t dots[block * block];
  multiply_block<true>(left, left + strip.lines * panel_width, panel_width, strip.cols.words + col * strip.lines,
                       strip.lines, dots, [out](Size step) {  // a full depth has one step for each row of sums
                         __builtin_prefetch(out + step * tile_size, 1);
                         __builtin_prefetch(out + step * tile_size + panel_width, 1);
                       });
  const float* __restrict col_steps = strip.cols.steps + col;
  for (Size i = 0; i < block; ++i) {
    const float row_step = strip.rows.steps[row + i];
    float* __restrict sums = out + i * tile_size;
    for (Size j = 0; j < block; ++j) sums[j] += static_cast<float>(dots[i * block + j]) * (row_step * col_steps[j]);
  }
}

void add_gram(const Strip& strip) {
  transpose_squares(strip.rows.words, strip.rows.count * strip.lines, strip.scratch);
  _tile_loadconfig(&configuration);
  for (Size col = 0; col < strip.cols.count; col += block) {
    for (Size row = 0; row < strip.rows.count; row += block) {
      if (col < row + block + strip.diagonal) add_block(strip, row, col);
    }
  }
  _tile_release();
}

void multiply(const Sliver& sliver) {
  asm volatile("" ::: "memory");
  _tile_loadconfig(&configuration);
  for (Size row = 0; row < sliver.count; row += block) {
    const std::int32_t* const left = sliver.inputs + row * sliver.stride;
    multiply_block<false>(left, left + panel_width * sliver.stride, sliver.stride, sliver.weights, sliver.stride,
                          sliver.sums + row * block, [](Size /*step*/) {});
  }
  _tile_release();
}

}  // namespace

const Kernels amx_kernels{add_gram, multiply};

}  // namespace celm::backend::integer
