#include <algorithm>
#include <cstdint>
#include <memory>

#include <libexif/exif-data.h>
#include <turbojpeg.h>

#include "io/raster.hpp"

namespace celm::io {
namespace {

int exif_orientation(const std::uint8_t* bytes, unsigned size) {
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif{exif_data_new_from_data(bytes, size), exif_data_unref};
  const ExifEntry* entry = exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
}

/// Cameras and editors leave stray bytes and odd headers in sound pictures. Any other warning means lost pixels.
void check_jpeg(tjhandle decoder, int status) {
  if (status == 0) return;
  const std::string_view cause = tjGetErrorStr2(decoder);
  const auto is_said = [&](const char* words) { return cause.contains(words); };
  if (tjGetErrorCode(decoder) == TJERR_WARNING &&
      std::ranges::any_of(std::array{"extraneous bytes", "JFIF revision", "SOS parameters"}, is_said))
    return;
  throw Error("it is truncated or damaged (", cause, ")");
}

/// JPEG files hold inks inverted, as Adobe's do.
Tensor<std::uint8_t> rgb_of_inks(const Tensor<std::uint8_t>& inks) {
  auto pixels = Tensor<std::uint8_t>::uninitialized({inks.shape().height(), inks.shape().width(), 3});
  for (Index i = 0; i < pixels.size(); ++i)
    pixels[i] = static_cast<std::uint8_t>((inks[i / 3 * 4 + i % 3] * inks[i / 3 * 4 + 3] + 127) / 255);
  return pixels;
}

}  // namespace

bool is_jpeg(std::string_view start) { return start.starts_with("\xFF\xD8\xFF"); }

Raster decode_jpeg(std::string_view bytes, Index least_side) {
  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  const std::unique_ptr<void, int (*)(tjhandle)> decoder{tjInitDecompress(), tjDestroy};
  int width = 0;
  int height = 0;
  int subsampling = 0;
  int space = -1;
  const int status = tjDecompressHeader3(decoder.get(), data, bytes.size(), &width, &height, &subsampling, &space);
  if (space < 0) check_jpeg(decoder.get(), status);  // it also objects to unusual subsampling, which decodes well
  Picture::require_size(height, width);
  if (Index{height} * width / 512 > std::ssize(bytes))
    throw Error("it is truncated: each 8x8 block takes at least a bit");

  // Leaving out the higher frequencies of each block shrinks the picture for less than it takes to decode it.
  Index divisor = 1;
  while (divisor < 8 && std::min(width, height) / (2 * divisor) >= least_side) divisor *= 2;
  const bool has_inks = space == TJCS_CMYK || space == TJCS_YCCK;
  const int colour_format = has_inks ? TJPF_CMYK : TJPF_RGB;
  const int format = space == TJCS_GRAY ? TJPF_GRAY : colour_format;
  const Shape shape{divide_up(height, divisor), divide_up(width, divisor), tjPixelSize[format]};
  auto pixels = Tensor<std::uint8_t>::uninitialized(shape);
  check_jpeg(decoder.get(),
             tjDecompress2(decoder.get(), data, bytes.size(), pixels.data(), static_cast<int>(shape.width()), 0,
                           static_cast<int>(shape.height()), format, TJFLAG_LIMITSCANS));
  Raster raster = Raster::of(has_inks ? rgb_of_inks(pixels) : std::move(pixels));
  raster.is_lossy = true;
  raster.picture.orientation = exif_orientation(data, bytes.size());
  return raster;
}

}  // namespace celm::io
