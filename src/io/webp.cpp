#include <cstdint>

#include <webp/decode.h>

#include "io/raster.hpp"

namespace celm::io {

bool is_webp(std::string_view start) {
  return start.size() >= 12 && start.starts_with("RIFF") && start.substr(8, 4) == "WEBP";
}

Raster decode_webp(std::string_view bytes) {
  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  WebPBitstreamFeatures features{};
  if (WebPGetFeatures(data, bytes.size(), &features) != VP8_STATUS_OK)
    throw Error("its header is truncated or damaged");
  if (features.has_animation != 0) throw Error("it is an animated WebP: save one frame of it");
  Picture::require_size(features.height, features.width);
  auto pixels =
      Tensor<std::uint8_t>::uninitialized({features.height, features.width, features.has_alpha != 0 ? 4 : 3});
  const auto decode = features.has_alpha != 0 ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
  if (decode(data, bytes.size(), pixels.data(), pixels.size(), static_cast<int>(pixels.cols())) == nullptr)
    throw Error("it is truncated or damaged");
  Raster raster = Raster::of(std::move(pixels));
  raster.is_lossy = features.format == 1;
  return raster;
}

}  // namespace celm::io
