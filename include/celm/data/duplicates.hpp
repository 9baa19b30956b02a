#pragma once

#include <vector>

#include <celm/data/dataset.hpp>

namespace celm {

/// The data's groups, joined wherever two images are near-duplicates: copies, frames of a video, or shots of one
/// burst. Rows of a table must be equal. Empty if every sample stands alone. It takes time n log n.
std::vector<Index> groups_with_duplicates(const Dataset& data);

/// Samples with the same values get the same number.
std::vector<std::size_t> hash_each(const Source& rows);

}  // namespace celm
