#pragma once

// Compiled into celm::io.

#include <filesystem>
#include <vector>

#include <celm/data/source.hpp>

namespace celm {

/// Decodes a PNG, JPEG, BMP, GIF or PNM file, upright, to values in [0, 1] of 1 or 3 channels.
/// Transparent parts show a middle grey.
Tensor<float> read_picture(const std::filesystem::path& path);

/// Pictures that are decoded when read, and resized and converted to `shape`.
Source read_pictures(std::vector<std::filesystem::path> paths, const Shape& shape);

/// The pictures in a folder and below it, sorted by path. Hidden files and files of other kinds are left out.
std::vector<std::filesystem::path> find_pictures(const std::filesystem::path& folder);

/// Writes an image of 1 or 3 channels, with values in [0, 1], as a PNG file.
void write_png(const std::filesystem::path& path, const Tensor<float>& image);

}  // namespace celm
