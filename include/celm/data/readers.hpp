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
  Index memory =
      0;  ///< bytes, or 0 for what is free; decoded pictures past a small part of it go to a temporary file
  Progress progress{};
  std::function<void(const std::string&)> note{};  ///< is told what was left out
  /// Read numbers as targets, in place of labels. A table or list takes the columns of these names or numbers, or
  /// if there are none, the one that would be the label.
  std::optional<std::vector<std::string>> targets{};
  bool needs_labels = true;  ///< if not, any that there are may be left unread
  /// Where a table has a header, take just these columns as its values, in this order. For a model, give
  /// `model().columns`.
  std::vector<std::string> columns{};
  /// Without a `shape`, the height and width that larger pictures get. If it is empty they keep their aspect ratio,
  /// at the area of 64x64.
  std::optional<Shape> largest{};
  /// `load_dataset` gives each rank its run of the training part, and only rank 0 the test part.
  Team team{};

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

/// Samples to predict, with their `origin` and without labels: pictures and folders of them, or the part of one
/// data set that `load_test_part` reads. A table may leave out its labels if `shape` says how many values there
/// are.
Dataset load_samples(const std::vector<std::filesystem::path>& paths, ReadOptions options);

}  // namespace celm
