#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <celm/data/picture.hpp>
#include <celm/data/readers.hpp>

namespace celm::io {

struct PictureFile {
  std::string path;  ///< a `filesystem::path` takes several times the memory
  std::string label{};
  std::optional<Box> crop{};
  std::optional<double> weight{};
  std::string group{};            ///< empty for a picture that stands alone
  std::vector<double> targets{};  ///< in place of the label; `ReadOptions::targets` names them
  std::string depth{};            ///< the path of its depth map, if it has one
};

/// Decodes each picture once, on celm's threads, and keeps it at the samples' shape.
Dataset read_picture_set(std::vector<PictureFile> files, const ReadOptions& options);

}  // namespace celm::io
