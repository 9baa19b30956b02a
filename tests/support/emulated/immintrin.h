#pragma once

// The few VNNI and AMX instructions that celm uses, as loops written from Intel's description of them.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names are Intel's

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>

using __m256i [[gnu::vector_size(32)]] = std::int32_t;
using __m512i [[gnu::vector_size(64)]] = std::int32_t;

namespace emulated {

template <class Left>
std::int32_t dot_of_bytes(std::int32_t a, std::int32_t b) {
  std::int32_t sum = 0;
  for (int shift = 0; shift < 32; shift += 8)
    sum += static_cast<Left>(a >> shift) * static_cast<std::int8_t>(b >> shift);
  return sum;
}

template <class Vector>
Vector dpbusd(Vector sum, Vector a, Vector b) {
  for (std::size_t i = 0; i < sizeof sum / 4; ++i) sum[i] += dot_of_bytes<std::uint8_t>(a[i], b[i]);
  return sum;
}

inline thread_local std::int32_t tiles[8][16][16];
inline thread_local bool is_configured = false;

/// The hardware faults on a tile that has not been configured.
inline auto& tile(int number) {
  if (!is_configured) std::abort();
  return tiles[number];
}

template <class Left>
void multiply_tiles(int sum, int a, int b) {
  for (int i = 0; i < 16; ++i) {
    for (int k = 0; k < 16; ++k) {
      for (int j = 0; j < 16; ++j) tile(sum)[i][j] += dot_of_bytes<Left>(tile(a)[i][k], tile(b)[k][j]);
    }
  }
}

}  // namespace emulated

inline constexpr auto _mm256_dpbusd_avx_epi32 = emulated::dpbusd<__m256i>;
inline constexpr auto _mm512_dpbusd_epi32 = emulated::dpbusd<__m512i>;

inline void _tile_loadconfig(const void* configuration) {
  const auto* bytes = static_cast<const std::uint8_t*>(configuration);
  emulated::is_configured = bytes[0] == 1;
  for (int t = 0; t < 8; ++t) emulated::is_configured &= bytes[16 + 2 * t] == 64 && bytes[48 + t] == 16;
}

inline void _tile_release() { emulated::is_configured = false; }

inline void _tile_zero(int tile) { std::memset(emulated::tile(tile), 0, sizeof emulated::tiles[0]); }

inline void _tile_loadd(int tile, const void* from, std::ptrdiff_t stride) {
  for (int i = 0; i < 16; ++i)
    std::memcpy(emulated::tile(tile)[i], static_cast<const char*>(from) + i * stride, 64);
}

inline void _tile_stored(int tile, void* to, std::ptrdiff_t stride) {
  for (int i = 0; i < 16; ++i) std::memcpy(static_cast<char*>(to) + i * stride, emulated::tile(tile)[i], 64);
}

inline constexpr auto _tile_dpbssd = emulated::multiply_tiles<std::int8_t>;
inline constexpr auto _tile_dpbusd = emulated::multiply_tiles<std::uint8_t>;

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
