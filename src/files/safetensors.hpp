#pragma once

// The container of a model file: an 8-byte length, a JSON header, then the tensors' bytes. The header starts with a
// CRC-32 of the whole file, taken with its own eight digits set to zeros.

#include <filesystem>
#include <istream>
#include <optional>
#include <string>

#include <celm/data/packed.hpp>

#include "files/record_json.hpp"

namespace celm::files {

struct Container {
  int version = 0;
  Json description{};
  NamedWeights tensors{};
  std::optional<PackedSamples> samples{};
};

void write_container(const std::filesystem::path& path, const Container& container);

Index container_bytes(const Container& container);

/// Reads that many bytes, and refuses a version above `newest`.
Container read_container(std::istream& stream, std::uint64_t size, int newest);

}  // namespace celm::files
