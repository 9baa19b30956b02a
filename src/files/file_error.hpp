#pragma once

#include <cerrno>
#include <exception>
#include <filesystem>
#include <system_error>

#include <celm/core/error.hpp>

namespace celm::files {

/// Returns work(), and puts the path before the message of whatever it throws.
template <class Work>
auto naming(const std::filesystem::path& path, const Work& work) {
  try {
    return work();
  } catch (const std::filesystem::filesystem_error& error) {
    throw Error(path.string(), ": ", error.code().message());
  } catch (const std::exception& error) {
    throw Error(path.string(), ": ", error.what());
  }
}

/// Why the last system call failed.
inline std::string system_reason() { return std::generic_category().message(errno); }

}  // namespace celm::files
