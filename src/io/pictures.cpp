#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <set>

#include <stb_image_write.h>

#include <celm/data/pictures.hpp>

#include "files/file_error.hpp"
#include "files/whole_file.hpp"
#include "io/parts.hpp"
#include "io/raster.hpp"

namespace celm {

io::Raster io::decode_file(const fs::path& path, const std::optional<Shape>& wanted) {
  const std::string bytes = files::read_whole(path, 1'000'000'000);
  if (bytes.empty()) throw Error("it is empty");
  if (is_pnm(bytes)) return decode_pnm(bytes);
  if (is_common_format(bytes)) return decode_common_format(bytes);
  if (is_jpeg(bytes))
    return decode_jpeg(bytes, wanted ? 4 * std::max(wanted->height(), wanted->width()) : Picture::max_pixels);
  if (is_tiff(bytes)) return decode_tiff(path);
  if (is_webp(bytes)) return decode_webp(bytes);
  throw Error("it is not a PNG, JPEG, BMP, GIF, PNM, TIFF or WebP picture");
}

bool io::is_picture(const fs::path& path) {
  if (has_picture_suffix(path)) return true;
  if (std::error_code missing; !fs::is_regular_file(path, missing)) return false;
  std::array<char, 32> bytes{};
  const std::string_view start{
      bytes.data(),
      static_cast<std::size_t>(std::ifstream{path, std::ios::binary}.read(bytes.data(), bytes.size()).gcount())};
  return is_pnm(start) || is_common_format(start) || is_jpeg(start) || is_tiff(start) || is_webp(start);
}

bool io::has_picture_suffix(const fs::path& path) {
  static const std::set<std::string> suffixes{".png", ".jpg", ".jpeg", ".bmp",  ".gif",  ".pbm",  ".pgm",
                                              ".ppm", ".pnm", ".tif",  ".tiff", ".webp", ".heic", ".avif"};
  return suffixes.contains(lower_case(path.extension().string()));
}

Tensor<float> read_picture(const std::filesystem::path& path) {
  return files::naming(path, [&] {
    const io::Raster raster = io::decode_file(path);
    return render(raster.picture, raster.picture.shape());
  });
}

Source read_pictures(std::vector<std::filesystem::path> paths, const Shape& shape) {
  require_picture_shape(shape);
  const Index count = std::ssize(paths);
  return {count, shape, [paths = std::move(paths)](Indices indices, auto out) {
            for (Index i = 0; i < out.size; ++i) {
              const auto& path = paths[indices[i]];
              const Tensor<float> image =
                  files::naming(path, [&] { return render(io::decode_file(path, out.shape).picture, out.shape); });
              std::ranges::copy(image.values(), out.sample(i).begin());
            }
          }};
}

std::string encode_png(const Tensor<float>& image) {
  const Shape& shape = image.shape();
  require_picture_shape(shape);
  Picture::require_size(shape.height(), shape.width());
  std::vector<std::uint8_t> bytes;
  for (const float value : image.values())
    bytes.push_back(static_cast<std::uint8_t>(std::lround(255 * std::clamp(value, 0.0F, 1.0F))));
  std::string png;
  const auto append = [](void* text, void* data, int size) {
    static_cast<std::string*>(text)->append(static_cast<char*>(data), size);
  };
  stbi_write_png_to_func(append, &png, static_cast<int>(shape.width()), static_cast<int>(shape.height()),
                         static_cast<int>(shape.channels()), bytes.data(), 0);
  return png;
}

void write_png(const std::filesystem::path& path, const Tensor<float>& image) {
  const std::string png = encode_png(image);
  files::naming(path, [&] { files::write_atomically(path, [&](const files::Append& append) { append(png); }); });
}

}  // namespace celm
