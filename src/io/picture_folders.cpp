// Searches folders for pictures, and recognises a folder for each class, perhaps within a folder for each part.

#include <algorithm>
#include <set>

#include <celm/data/pictures.hpp>

#include "files/file_error.hpp"
#include "io/delimited_text.hpp"
#include "io/parts.hpp"
#include "io/picture_set.hpp"
#include "io/raster.hpp"

namespace celm::io {
namespace {

bool is_picture_file(const fs::path& path, const fs::file_status& status) {
  return !fs::is_other(status) && !fs::is_directory(status) && is_picture(path);
}

fs::file_status status_of(const fs::path& path) {
  std::error_code broken_link;
  return fs::status(path, broken_link);
}

void collect_pictures(const fs::path& folder, std::set<fs::path>& visited, std::vector<fs::path>& found) {
  if (!visited.insert(fs::canonical(folder)).second) return;
  for (const fs::path& path : visible_entries(folder)) {
    const fs::file_status status = status_of(path);
    if (fs::is_directory(status)) collect_pictures(path, visited, found);
    if (is_picture_file(path, status)) found.push_back(path);
  }
}

/// A folder whose subfolders are the classes.
struct ClassFolders {
  fs::path root;
  std::vector<fs::path> classes{};
  std::vector<fs::path> empty{};
  std::vector<PictureFile> files{};
  Index loose_pictures = 0;

  static ClassFolders in(const fs::path& root) {
    ClassFolders found{root};
    for (const fs::path& path : visible_entries(root)) {
      const fs::file_status status = status_of(path);
      found.loose_pictures += is_picture_file(path, status) ? 1 : 0;
      if (!fs::is_directory(status)) continue;
      const std::vector<fs::path> pictures = find_pictures(path);
      (pictures.empty() ? found.empty : found.classes).push_back(path);
      for (const fs::path& picture : pictures) found.files.push_back({picture, path.filename().string()});
    }
    return found;
  }

  Dataset operator()(const ReadOptions& options) const {
    if (classes.empty()) throw Unlabelled(root.string(), ": it has no folders of classes");
    for (const fs::path& folder : classes) {
      if (!is_utf8(folder.filename().string()))
        throw Error(folder.string(), ": a class's name must be UTF-8, so rename this folder");
      if (part_named(folder.filename().string()) == &Parts::train)
        options.remark(folder.string(), " is taken for a class; if it is the training part, name it as the data");
    }
    for (const fs::path& folder : empty) options.remark(folder.string(), " holds no pictures, and is not a class");
    if (loose_pictures > 0)
      options.remark(root.string(), ": left out ", loose_pictures, " pictures that are in no class's folder");
    return read_picture_set(files, options);
  }
};

/// A class may be called "train". Parts hold folders of classes, and there are either two of them or no other
/// pictures.
std::optional<Parts> find_part_folders(const fs::path& root) {
  Parts parts{.are_pictures = true};
  std::vector<fs::path> others;
  Index count = 0;
  Index labelled = 0;
  for (const fs::path& path : visible_entries(root)) {
    if (!fs::is_directory(status_of(path))) continue;
    const Part part = part_named(path.filename().string());
    if (part == nullptr) {
      others.push_back(path);
      continue;
    }
    const ClassFolders folders = ClassFolders::in(path);
    if (folders.classes.empty() && (part == &Parts::train || folders.loose_pictures == 0)) continue;
    if (parts.*part && !folders.classes.empty() && labelled > 0)
      throw Error(path.string(), ": another folder beside it is named as the same part; name one of them");
    parts.*part = folders;
    ++count;
    labelled += folders.classes.empty() ? 0 : 1;
  }
  const auto is_class = [](const fs::path& folder) {  // "test1" is not
    return !lower_case(folder.filename().string()).starts_with("test") && !find_pictures(folder).empty();
  };
  if (labelled == 0 || (count < 2 && std::ranges::any_of(others, is_class))) return std::nullopt;
  return parts;
}

}  // namespace

std::optional<Parts> find_class_folders(const fs::path& path, Index least_classes) {
  if (!fs::is_directory(path)) return std::nullopt;
  if (auto parts = find_part_folders(path)) return parts;
  const ClassFolders folders = ClassFolders::in(path);
  const auto is_part = [](const fs::path& folder) { return part_named(folder.filename().string()) != nullptr; };
  const bool are_flat_parts = folders.classes.size() > 1 && std::ranges::all_of(folders.classes, is_part);
  if (std::ssize(folders.classes) < least_classes || are_flat_parts) return std::nullopt;
  return Parts{.train = folders, .are_pictures = true};
}

}  // namespace celm::io

namespace celm {

std::vector<std::filesystem::path> find_pictures(const std::filesystem::path& folder) {
  namespace fs = std::filesystem;
  std::set<fs::path> visited;  // a link to a folder above would bring in other classes and parts
  files::naming(folder, [&] {
    for (fs::path above : {fs::canonical(folder), (fs::absolute(folder) / "").lexically_normal().parent_path()}) {
      std::error_code missing;
      while (above.has_relative_path()) visited.insert(fs::canonical(above = above.parent_path(), missing));
    }
  });
  std::vector<fs::path> found;
  io::collect_pictures(folder, visited, found);
  return found;
}

}  // namespace celm
