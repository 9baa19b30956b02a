#pragma once

#include <cstdint>
#include <string_view>
#include <variant>

#include <celm/core/tensor.hpp>

namespace celm::io {

/// A decoded picture as its file stores it: height x width x (grey, grey and alpha, RGB or RGBA).
struct Raster {
  static constexpr Index max_pixels = 250'000'000;

  std::variant<Tensor<std::uint8_t>, Tensor<std::uint16_t>> pixels;
  int white = 255;      ///< the value that stands for 1
  int orientation = 1;  ///< EXIF's code

  static void require_size(Index height, Index width) {
    if (height < 1 || width < 1 || height > max_pixels / width) {
      throw Error("it is ", width, "x", height, " pixels, and a picture may have 1 to ", max_pixels);
    }
  }
};

// Errors give the cause, and callers add the path.

bool is_pnm(std::string_view start);
Raster decode_pnm(std::string_view bytes);

/// PNG, JPEG, BMP and GIF.
bool is_common_format(std::string_view start);
Raster decode_common_format(std::string_view bytes);

}  // namespace celm::io
