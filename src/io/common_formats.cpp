#include <algorithm>

#include <stb_image.h>

#include "io/raster.hpp"

namespace celm::io {
namespace {

using namespace std::string_view_literals;

template <class Load>
Raster decode_with(const Load& load, const stbi_uc* bytes, int size) {
  int width = 0;
  int height = 0;
  int channels = 0;
  auto* values = load(bytes, size, &width, &height, &channels, 0);
  if (values == nullptr) throw Error("it is truncated or damaged (", stbi_failure_reason(), ")");
  return {{values, width, height, Raster::channels_of(channels)}, {values, stbi_image_free}};
}

/// stb_image takes the rest of a BMP that ends early for black. Its rows are padded to four bytes.
void require_whole_bmp(std::string_view bytes, Index height, Index width) {
  const auto field = [&](std::size_t at, std::size_t size) {
    Index value = 0;
    bytes.substr(std::min(at, bytes.size())).copy(reinterpret_cast<char*>(&value), size);
    return value;
  };
  const Index bits = field(field(14, 4) == 12 ? 24 : 28, 2);
  if (field(10, 4) + height * (round_up(width * bits, 32) / 8) > std::ssize(bytes) + 3)
    throw Error("it is truncated");
}

/// It does the same with a GIF, which ends in an empty block and a semicolon, and has at most 4,096 pixels to a
/// code.
void require_whole_gif(std::string_view bytes, Index pixels) {
  const std::string_view end = bytes.substr(bytes.size() - std::min<std::size_t>(bytes.size(), 16));
  if (!end.contains("\0;"sv) || pixels / 4096 > std::ssize(bytes)) throw Error("it is truncated");
}

}  // namespace

bool is_common_format(std::string_view start) {
  const bool is_bmp = start.starts_with("BM") && start.size() >= 18 && start.substr(15, 3) == "\0\0\0"sv;
  return is_bmp || start.starts_with("\x89PNG") || start.starts_with("GIF8");
}

Raster decode_common_format(std::string_view bytes) {
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto size = static_cast<int>(bytes.size());
  int width = 0;
  int height = 0;
  if (stbi_info_from_memory(data, size, &width, &height, nullptr) == 0)
    throw Error("its header is truncated or damaged");
  Picture::require_size(std::abs(Index{height}), width);  // a BMP's height may be negative
  if (bytes.starts_with("BM")) require_whole_bmp(bytes, std::abs(Index{height}), width);
  if (bytes.starts_with("GIF")) require_whole_gif(bytes, Index{height} * width);
  if (stbi_is_16_bit_from_memory(data, size) != 0) return decode_with(stbi_load_16_from_memory, data, size);
  return decode_with(stbi_load_from_memory, data, size);
}

}  // namespace celm::io
