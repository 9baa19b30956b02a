#pragma once

#include <filesystem>
#include <span>

#include <celm/data/dataset.hpp>

namespace celm::io {

/// Reads CIFAR's binary batches as one data set. A record is one label byte (CIFAR-10) or a coarse and a fine one
/// (CIFAR-100, of which the fine one is used), then 32x32 planes of red, green and blue. The classes take their
/// names from the list that comes with the batches, if it is beside them.
Dataset read_cifar(std::span<const std::filesystem::path> batches, bool is_hundred);

}  // namespace celm::io
