#include <algorithm>
#include <memory>

#include <libexif/exif-data.h>
#include <stb_image.h>

#include "io/raster.hpp"

namespace celm::io {
namespace {

using namespace std::string_view_literals;

int exif_orientation(const stbi_uc* bytes, int size) {
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif{exif_data_new_from_data(bytes, size), exif_data_unref};
  const ExifEntry* entry = exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
}

template <class Load>
auto decode_with(const Load& load, const stbi_uc* bytes, int size) {
  int width = 0;
  int height = 0;
  int channels = 0;
  auto* values = load(bytes, size, &width, &height, &channels, 0);
  using Value = std::remove_pointer_t<decltype(values)>;
  const std::unique_ptr<Value, void (*)(void*)> owner{values, stbi_image_free};
  if (values == nullptr) throw Error("it is truncated or damaged (", stbi_failure_reason(), ")");
  auto pixels = Tensor<Value>::uninitialized({height, width, channels});
  std::copy_n(values, pixels.size(), pixels.data());
  return pixels;
}

}  // namespace

bool is_common_format(std::string_view start) {
  const bool is_bmp = start.starts_with("BM") && start.size() >= 18 && start.substr(15, 3) == "\0\0\0"sv;
  return is_bmp || start.starts_with("\x89PNG") || start.starts_with("\xFF\xD8\xFF") || start.starts_with("GIF8");
}

Raster decode_common_format(std::string_view bytes) {
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto size = static_cast<int>(bytes.size());
  int width = 0;
  int height = 0;
  if (stbi_info_from_memory(data, size, &width, &height, nullptr) == 0)
    throw Error("its header is truncated or damaged");
  Raster::require_size(std::abs(Index{height}), width);  // a BMP's height may be negative
  if (stbi_is_16_bit_from_memory(data, size) != 0)
    return {decode_with(stbi_load_16_from_memory, data, size), 65535};
  return {decode_with(stbi_load_from_memory, data, size), 255, exif_orientation(data, size)};
}

}  // namespace celm::io
