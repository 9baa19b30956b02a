#pragma once

// Compiled into celm::io. Errors name the file and the cause. docs/data.md lists the formats and their limits.

#include <filesystem>

#include <celm/data/dataset.hpp>

namespace celm {

/// Reads the IDX, NORB or CIFAR files in a folder, gzipped or not; their names say which part each belongs to.
/// Given one file of images, it reads that and the labels beside it, as the training part.
Splits load_dataset(const std::filesystem::path& path);

/// The test part of `path`, or all of it if it has none. Leaves the other part unread.
Dataset load_test_part(const std::filesystem::path& path);

}  // namespace celm
