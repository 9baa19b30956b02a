// Recognises IDX, NORB and CIFAR files by their names, and sorts them into a data set's parts.

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <regex>
#include <string>

#include "files/file_error.hpp"
#include "io/cifar.hpp"
#include "io/matrix_files.hpp"
#include "io/parts.hpp"

namespace celm::io {
namespace {

enum class Kind { images, labels, cifar_10, cifar_100 };

struct DataFile {
  fs::path path;
  Kind kind;
  std::string stem;  ///< what the images' name and the labels' have in common
  bool is_test;
};

std::optional<DataFile> recognise(const fs::path& path) {
  static const auto patterns = std::to_array<std::pair<Kind, std::regex>>({
      {Kind::images, std::regex{R"((.*)(images?[-._]idx\d.*|-dat\.mat(\.gz)?))"}},
      {Kind::labels, std::regex{R"((.*)(labels?[-._]idx\d.*|-cat\.mat(\.gz)?))"}},
      {Kind::cifar_10, std::regex{R"((data_batch_\d+|test_batch)\.bin(\.gz)?)"}},
      {Kind::cifar_100, std::regex{R"((train|test)\.bin(\.gz)?)"}},
  });
  const std::string name = lower_case(path.filename().string());
  for (const auto& [kind, pattern] : patterns) {
    if (std::smatch match; std::regex_match(name, match, pattern)) {
      return DataFile{path, kind, match[1], part_named(match[1].str()) == &Parts::test};
    }
  }
  return std::nullopt;
}

/// Sorted by name. Of a file that is there both gzipped and plain, only one copy is listed.
std::vector<DataFile> data_files_in(const fs::path& folder) {
  std::map<std::pair<std::string, Kind>, DataFile> distinct;
  for (const fs::path& path : visible_entries(folder)) {
    const auto file = recognise(path);
    if (file && fs::is_regular_file(path)) distinct.try_emplace({file->stem, file->kind}, *file);
  }
  std::vector<DataFile> found;
  found.reserve(distinct.size());
  for (const auto& entry : distinct) found.push_back(entry.second);
  return found;
}

/// A data set's files, found but not yet read.
class Layout {
 public:
  explicit Layout(const fs::path& path) {
    if (fs::is_directory(path)) {
      beside_ = data_files_in(path);
      for (const DataFile& file : beside_) {
        if (file.kind != Kind::labels) (file.is_test ? test_ : train_).push_back(file);
      }
    } else if (const auto file = recognise(path)) {
      if (file->kind == Kind::labels)
        throw Error(path.string(), ": it holds labels; name the file of images, or their folder");
      beside_ = data_files_in(fs::absolute(path).parent_path());
      train_.push_back(*file);
    }
  }

  std::optional<Parts> parts() const {
    if (train_.empty() && test_.empty()) return std::nullopt;
    Parts found;
    if (!train_.empty())
      found.train = [layout = *this](const ReadOptions& /*options*/) { return layout.read(layout.train_); };
    if (!test_.empty())
      found.test = [layout = *this](const ReadOptions& /*options*/) { return layout.read(layout.test_); };
    return found;
  }

 private:
  Dataset read(const std::vector<DataFile>& part) const {
    const DataFile& first = part.front();
    std::vector<fs::path> paths;
    for (const DataFile& file : part) {
      if (!paths.empty() && (file.kind == Kind::images || file.kind != first.kind)) {
        throw Error(first.path.string(), " and ", file.path.string(),
                    " are different data sets: name one of the files");
      }
      paths.push_back(file.path);
    }
    return first.kind == Kind::images ? read_pair(first) : read_cifar(paths, first.kind == Kind::cifar_100);
  }

  Dataset read_pair(const DataFile& images) const {
    const auto labels = std::ranges::find_if(
        beside_, [&](const DataFile& file) { return file.kind == Kind::labels && file.stem == images.stem; });
    if (labels == beside_.end()) throw Error(images.path.string(), ": its file of labels is not beside it");
    const std::vector<Index> numbers = read_matrix_labels(labels->path);
    const Source samples = read_matrix_samples(images.path, images.stem.starts_with("emnist"));
    if (samples.size() != std::ssize(numbers)) {
      throw Error(images.path.string(), " holds ", samples.size(), " images, but ", labels->path.string(),
                  " holds ", numbers.size(), " labels");
    }
    return files::naming(labels->path, [&] { return Dataset::labelled(samples, numbers); });
  }

  std::vector<DataFile> beside_;
  std::vector<DataFile> train_;
  std::vector<DataFile> test_;
};

}  // namespace

std::optional<Parts> find_matrix_files(const fs::path& path) { return Layout{path}.parts(); }

}  // namespace celm::io
