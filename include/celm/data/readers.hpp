// Compiled into celm::io. Errors name the file and the cause. docs/data.md lists the formats and their limits.

#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include <celm/core/context.hpp>
#include <celm/data/dataset.hpp>

namespace celm {

struct ReadOptions {
  /// What pictures become, and what the rows of a table are. Without channels, pictures are in colour if any has
  /// colour. If it is empty it is chosen from the data. To read data for a model, give `model().input`.
  std::optional<Shape> shape{};
  bool skips_bad = false;  ///< leave out pictures that cannot be read, with a note for each
  Index memory = 0;  ///< bytes, or 0 for what is free; decoded pictures past an eighth of it go to a temporary file
  Progress progress{};
  std::function<void(const std::string&)> note{};  ///< is told what was left out

  template <class... Parts>
  void remark(const Parts&... parts) const {
    if (note) note(concat(parts...));
  }
};

/// Reads a folder for each class, a list of pictures, NumPy arrays, a table of numbers, or IDX, NORB or CIFAR
/// files. Names say which part is which. Near-duplicates among training pictures share a group.
Splits load_dataset(const std::filesystem::path& path, const ReadOptions& options = {});

/// The test part of `path`, or all of it if it has none. Leaves the other part unread.
Dataset load_test_part(const std::filesystem::path& path, const ReadOptions& options = {});

}  // namespace celm
