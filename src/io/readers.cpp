// Recognises a data set's files by their names, and sorts them into its parts.

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <regex>
#include <string>

#include <celm/data/readers.hpp>

#include "files/file_error.hpp"
#include "io/cifar.hpp"
#include "io/matrix_files.hpp"

namespace celm {
namespace {

namespace fs = std::filesystem;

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
  static const std::regex test_word{R"((^|.*[-._ ])(t10k|test|testing)([-._ ].*|$))"};
  std::string name = path.filename().string();
  for (char& letter : name)
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  for (const auto& [kind, pattern] : patterns) {
    if (std::smatch match; !name.starts_with('.') && std::regex_match(name, match, pattern)) {
      return DataFile{path, kind, match[1], std::regex_match(match[1].str(), test_word)};
    }
  }
  return std::nullopt;
}

/// Sorted by name. Of a file that is there both gzipped and plain, only one copy is listed.
std::vector<DataFile> data_files_in(const fs::path& folder) {
  std::vector<fs::path> paths{fs::directory_iterator{folder}, {}};
  std::ranges::sort(paths);
  std::map<std::pair<std::string, Kind>, DataFile> distinct;
  for (const fs::path& path : paths) {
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
    files::naming(path, [&] {
      if (!fs::exists(path)) throw Error("there is no such file or folder");
      beside_ = data_files_in(fs::is_directory(path) ? path : fs::absolute(path).parent_path());
      if (fs::is_directory(path)) {
        for (const DataFile& file : beside_) {
          if (file.kind != Kind::labels) (file.is_test ? test_ : train_).push_back(file);
        }
      } else if (const auto file = recognise(path); file && file->kind != Kind::labels) {
        train_.push_back(*file);
      }
      if (train_.empty() && test_.empty()) {
        throw Error(
            "found no images here. celm reads IDX files (*images-idx3-ubyte), NORB matrices (*-dat.mat) and "
            "binary CIFAR batches (*.bin), gzipped or not");
      }
    });
  }

  bool has_test() const { return !test_.empty(); }
  Dataset train() const { return read(train_); }
  Dataset test() const { return read(test_); }

 private:
  Dataset read(const std::vector<DataFile>& part) const {
    if (part.empty()) return {};
    const DataFile& first = part.front();
    std::vector<fs::path> paths;
    for (const DataFile& file : part) {
      if (!paths.empty() && (file.kind == Kind::images || file.kind != first.kind)) {
        throw Error(first.path.string(), " and ", file.path.string(),
                    " are different data sets: name one of the files");
      }
      paths.push_back(file.path);
    }
    return first.kind == Kind::images ? read_pair(first) : io::read_cifar(paths, first.kind == Kind::cifar_100);
  }

  Dataset read_pair(const DataFile& images) const {
    const auto labels = std::ranges::find_if(
        beside_, [&](const DataFile& file) { return file.kind == Kind::labels && file.stem == images.stem; });
    if (labels == beside_.end()) throw Error(images.path.string(), ": its file of labels is not beside it");
    const std::vector<Index> numbers = io::read_matrix_labels(labels->path);
    const Source samples = io::read_matrix_samples(images.path, images.stem.starts_with("emnist"));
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

Splits load_dataset(const fs::path& path) {
  const Layout layout{path};
  Splits splits{layout.train(), layout.test()};
  if (!splits.train.empty() && !splits.test.empty() && splits.train.shape() != splits.test.shape()) {
    throw Error(path.string(), ": its training samples are ", splits.train.shape(), ", but its test samples are ",
                splits.test.shape());
  }
  return splits;
}

Dataset load_test_part(const fs::path& path) {
  const Layout layout{path};
  return layout.has_test() ? layout.test() : layout.train();
}

}  // namespace celm
