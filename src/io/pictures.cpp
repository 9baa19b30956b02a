#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <regex>
#include <set>

#include <stb_image_write.h>

#include <celm/backend/operations.hpp>
#include <celm/data/pictures.hpp>

#include "files/file_error.hpp"
#include "files/whole_file.hpp"
#include "io/raster.hpp"

namespace celm {
namespace {

namespace fs = std::filesystem;

io::Raster decode(const fs::path& path) {
  const std::string bytes = files::read_whole(path, 1'000'000'000);
  if (bytes.empty()) throw Error("it is empty");
  if (io::is_pnm(bytes)) return io::decode_pnm(bytes);
  if (io::is_common_format(bytes)) return io::decode_common_format(bytes);
  throw Error("it is not a PNG, JPEG, BMP, GIF or PNM picture");
}

template <class Value>
Tensor<float> upright(const Tensor<Value>& pixels, const io::Raster& raster) {
  const Shape& stored = pixels.shape();
  const int code = raster.orientation;
  const bool swaps = code >= 5 && code <= 8;
  const bool reverses_rows = code == 3 || code == 4 || code == 6 || code == 7;
  const bool reverses_cols = code == 2 || code == 3 || code == 7 || code == 8;
  const Index colours = stored.channels() < 3 ? 1 : 3;
  const auto white = static_cast<float>(raster.white);

  auto image = Tensor<float>::uninitialized({stored[swaps ? 1 : 0], stored[swaps ? 0 : 1], colours});
  const Value* pixel = pixels.data();
  for (Index row = 0; row < stored.height(); ++row) {
    for (Index col = 0; col < stored.width(); ++col, pixel += stored.channels()) {
      const Index y = reverses_rows ? stored.height() - 1 - row : row;
      const Index x = reverses_cols ? stored.width() - 1 - col : col;
      float* const out = image.data() + (swaps ? x * stored.height() + y : y * stored.width() + x) * colours;
      const float alpha = stored.channels() > colours ? static_cast<float>(pixel[colours]) / white : 1;
      for (Index c = 0; c < colours; ++c) out[c] = alpha * (static_cast<float>(pixel[c]) / white) + (1 - alpha) / 2;
    }
  }
  return image;
}

/// Resizes, and turns colour into luma or grey into three equal channels.
template <Scalar T>
void fit_picture(const Tensor<float>& image, const Shape& shape, std::span<T> out) {
  const Index colours = image.shape().channels();
  Tensor<float> sized{Shape{shape.height() * shape.width(), colours}};
  backend::resize<float>({image.data(), 1, image.shape()},
                         {sized.data(), 1, {shape.height(), shape.width(), colours}});
  for (Index i = 0; i < std::ssize(out); ++i) {
    const float* const pixel = &sized(i / shape.channels(), 0);
    out[i] = colours > shape.channels() ? pixel[1] + 0.299F * (pixel[0] - pixel[1]) + 0.114F * (pixel[2] - pixel[1])
                                        : pixel[i % colours];
  }
}

/// A file that is named as a picture counts as one whatever it holds, so that a damaged one is reported.
bool is_picture(const fs::path& path) {
  static const std::regex suffix{R"(\.(png|jpe?g|bmp|gif|p[bgpn]m|tiff?|webp|heic|avif))", std::regex::icase};
  if (std::regex_match(path.extension().string(), suffix)) return true;
  std::array<char, 32> bytes{};
  const std::string_view start{
      bytes.data(),
      static_cast<std::size_t>(std::ifstream{path, std::ios::binary}.read(bytes.data(), bytes.size()).gcount())};
  return io::is_pnm(start) || io::is_common_format(start);
}

void collect_pictures(const fs::path& folder, std::set<fs::path>& visited, std::vector<fs::path>& found) {
  if (!visited.insert(fs::canonical(folder)).second) return;
  std::vector<fs::path> entries = files::naming(folder, [&] {
    return std::vector<fs::path>{fs::directory_iterator{folder}, {}};
  });
  std::ranges::sort(entries);
  for (const fs::path& path : entries) {
    if (path.filename().string().starts_with('.') || path.filename() == "__MACOSX") continue;
    std::error_code broken_link;
    const fs::file_status status = fs::status(path, broken_link);
    if (fs::is_directory(status)) {
      collect_pictures(path, visited, found);
    } else if (!fs::is_other(status) && is_picture(path)) {
      found.push_back(path);
    }
  }
}

}  // namespace

Tensor<float> read_picture(const fs::path& path) {
  return files::naming(path, [&] {
    const io::Raster raster = decode(path);
    return std::visit([&](const auto& pixels) { return upright(pixels, raster); }, raster.pixels);
  });
}

Source read_pictures(std::vector<fs::path> paths, const Shape& shape) {
  if (shape.rank() != 3 || (shape.channels() != 1 && shape.channels() != 3)) {
    throw Error("pictures have 1 or 3 channels, and cannot be made into samples of ", shape);
  }
  const Index count = std::ssize(paths);
  return {count, shape, [paths = std::move(paths), shape](Indices indices, auto out) {
            for (Index i = 0; i < out.size; ++i) fit_picture(read_picture(paths[indices[i]]), shape, out.sample(i));
          }};
}

std::vector<fs::path> find_pictures(const fs::path& folder) {
  std::set<fs::path> visited;
  std::vector<fs::path> found;
  collect_pictures(folder, visited, found);
  return found;
}

void write_png(const fs::path& path, const Tensor<float>& image) {
  const Shape& shape = image.shape();
  require_image(shape, "write_png");
  if (shape.channels() != 1 && shape.channels() != 3)
    throw Error("write_png needs 1 or 3 channels, not ", shape.channels());
  io::Raster::require_size(shape.height(), shape.width());
  std::vector<std::uint8_t> bytes;
  for (const float value : image.values())
    bytes.push_back(static_cast<std::uint8_t>(std::lround(255 * std::clamp(value, 0.0F, 1.0F))));

  std::string png;
  const auto append = [](void* text, void* data, int size) {
    static_cast<std::string*>(text)->append(static_cast<char*>(data), size);
  };
  stbi_write_png_to_func(append, &png, static_cast<int>(shape.width()), static_cast<int>(shape.height()),
                         static_cast<int>(shape.channels()), bytes.data(), 0);
  files::naming(path, [&] { files::write_atomically(path, std::array<std::string_view, 1>{png}); });
}

}  // namespace celm
