#pragma once

// Errors give the cause, and callers add the path with `naming`.

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include <celm/core/types.hpp>

namespace celm::files {

using Append = std::function<void(std::string_view bytes)>;

/// Refuses a file of more than `limit` bytes before reading any.
std::string read_whole(const std::filesystem::path& path, Index limit);

/// Writes what `produce` appends to a new file beside `path`, flushes it to the disk and renames it over `path`.
void write_atomically(const std::filesystem::path& path, const std::function<void(const Append&)>& produce);

/// Tries all of that but the rename.
void try_writing(const std::filesystem::path& path);

}  // namespace celm::files
