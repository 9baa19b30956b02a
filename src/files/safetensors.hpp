#pragma once

// The container of a model file: an 8-byte length, a JSON header, then the tensors' bytes. The header starts with a
// CRC-32 of the whole file, taken with its own eight digits set to zeros.

#include <filesystem>
#include <string>

#include "files/record_json.hpp"

namespace celm::files {

struct Container {
  int version = 0;
  Json description{};
  NamedWeights tensors{};
};

void write_container(const std::filesystem::path& path, const Container& container);

/// Refuses a version above `newest`.
Container read_container(const std::filesystem::path& path, int newest);

}  // namespace celm::files
