#pragma once

// Compiled into celm::io.

#include <filesystem>
#include <string>
#include <vector>

#include <celm/data/source.hpp>

namespace celm {

/// Decodes a PNG, JPEG, BMP, GIF, PNM, TIFF or WebP file, upright, to values in [0, 1] of 1 or 3 channels.
/// Transparent parts show a middle grey.
Tensor<float> read_picture(const std::filesystem::path& path);

/// Pictures that are decoded when read, and made into samples of `shape` by `render`.
Source read_pictures(std::vector<std::filesystem::path> paths, const Shape& shape);

/// The pictures in a folder and below it, sorted by path. Hidden files and files of other kinds are left out.
std::vector<std::filesystem::path> find_pictures(const std::filesystem::path& folder);

/// An image of 1 or 3 channels, with values in [0, 1], as a PNG file or its bytes.
std::string encode_png(const Tensor<float>& image);
void write_png(const std::filesystem::path& path, const Tensor<float>& image);

}  // namespace celm
