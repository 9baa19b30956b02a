// Compiled into celm::io.

#pragma once

#include <filesystem>

#include <celm/data/source.hpp>

namespace celm {

/// Writes a NumPy array with a flat row of T for each sample. They are computed a block at a time, and the file is
/// replaced only when it is whole.
template <Scalar T = float>
void write_npy(const std::filesystem::path& path, const Source& rows);

}  // namespace celm
