#pragma once

#include <filesystem>
#include <string>

#include <celm/layers/layer.hpp>

namespace celm {

/// The layers and their options as JSON, without fitted state.
std::string architecture_json(const Layer& layers);

/// Reads a file of such JSON. Errors name the file.
Layer read_architecture(const std::filesystem::path& path, const Registry& registry = builtin_registry());

}  // namespace celm
