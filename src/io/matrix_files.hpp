#pragma once

// Files that hold one array behind a short header: IDX, and NORB's binary matrices. The content says which.

#include <filesystem>
#include <vector>

#include <celm/data/source.hpp>

namespace celm::io {

/// IDX holds N x height x width (x channels), and NORB N (x views) x height x width. A plain table is N x features.
/// EMNIST's glyphs are stored on their side, so `is_transposed` swaps height and width.
Source read_matrix_samples(const std::filesystem::path& path, bool is_transposed);

std::vector<Index> read_matrix_labels(const std::filesystem::path& path);

}  // namespace celm::io
