#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <string_view>
#include <utility>

#include <celm/data/picture.hpp>

namespace celm::io {

/// A decoded picture, as its file stores it.
struct Raster {
  Picture picture;
  std::shared_ptr<const void> owner;
  bool is_lossy = false;

  /// For 1 to 4 channels: grey, grey and alpha, RGB or RGBA.
  static Channels channels_of(Index count) {
    return std::array{Channels::grey, Channels::grey_alpha, Channels::rgb, Channels::rgba}.at(count - 1);
  }

  /// Takes height x width x channels.
  template <class Value>
  static Raster of(Tensor<Value> pixels) {
    const auto held = std::make_shared<const Tensor<Value>>(std::move(pixels));
    const Shape& shape = held->shape();
    return {{held->data(), shape.width(), shape.height(), channels_of(shape.channels())}, held};
  }
};

// Errors give the cause, and callers add the path.

/// A picture that is only wanted at some shape may come out smaller than it is, but at no less than four times
/// that.
Raster decode_file(const std::filesystem::path& path, const std::optional<Shape>& wanted = {});

/// By its first bytes. A file that is named as a picture counts as one whatever it holds, so that a damaged one is
/// reported.
bool is_picture(const std::filesystem::path& path);

/// Whether the suffix is that of a picture, in a format that can be decoded or not.
bool has_picture_suffix(const std::filesystem::path& path);

bool is_pnm(std::string_view start);
Raster decode_pnm(std::string_view bytes);

bool is_jpeg(std::string_view start);
Raster decode_jpeg(std::string_view bytes, Index least_side);

/// PNG, BMP and GIF.
bool is_common_format(std::string_view start);
Raster decode_common_format(std::string_view bytes);

bool is_tiff(std::string_view start);
Raster decode_tiff(const std::filesystem::path& path);

bool is_webp(std::string_view start);
Raster decode_webp(std::string_view bytes);

}  // namespace celm::io
