#pragma once

#include <filesystem>
#include <string>

#include <celm/core/tensor.hpp>

namespace celm::io {

/// The variable of that name, or else the only real array with that many axes, all longer than 1. Errors give the
/// cause, and callers add the path. A build without matio says so.
Tensor<float> read_matlab(const std::filesystem::path& path, Index rank, const std::string& variable);

}  // namespace celm::io
