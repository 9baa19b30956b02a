#pragma once

// Compiled into celm::io. Errors name the file and the cause.

#include <filesystem>

#include <celm/data/scenes.hpp>

namespace celm {

/// Pairs each picture in one folder with the mask of the same name in another, whatever their suffixes, in the
/// order of their names. They are decoded when read. Each colour in the masks is a class, named by its grey level
/// or as `#rrggbb`, except the one named `ignored`. JPEG masks, whose levels are not exact, are cut at one half
/// into 0 and 255.
Scenes read_scenes(const std::filesystem::path& images, const std::filesystem::path& masks,
                   const std::string& ignored = "");

/// A cube of height x width x bands, and its map of classes, where 0 is unlabelled. See `read_array`.
Scenes read_cube(const std::filesystem::path& cube, const std::filesystem::path& truth);

/// The array with that many axes in a MATLAB or .npy file. If there are several, name the `variable`.
Tensor<float> read_array(const std::filesystem::path& path, Index rank, const std::string& variable = "");

/// A PNG file from which `read_scenes` gets the same classes. Those that are not named as colours get one from
/// `colour_map`.
void write_mask(const std::filesystem::path& path, const Mask& mask, const std::vector<std::string>& classes);

/// An RGB image with a distinct colour for each class, and black where there is none.
Tensor<float> colour_map(const Mask& mask);

}  // namespace celm
