// Finds out which format a path holds, and reads its parts.

#include <celm/data/duplicates.hpp>
#include <celm/data/readers.hpp>

#include "io/parts.hpp"

namespace celm {
namespace {

io::Parts find_parts(const std::filesystem::path& path) try {
  if (!std::filesystem::exists(path)) throw Error(path.string(), ": there is no such file or folder");
  if (auto parts = io::find_matrix_files(path)) return *parts;
  if (auto parts = io::find_class_folders(path, 2)) return *parts;
  if (auto parts = io::find_numpy_arrays(path)) return *parts;
  if (auto parts = io::find_text_files(path)) return *parts;
  if (auto parts = io::find_class_folders(path, 1)) return *parts;
  throw Error(
      path.string(),
      ": found no labelled images here. Put each class's pictures in a subfolder of its own, or name a list of "
      "paths and labels, a table with the label first, NumPy arrays, or IDX, NORB or binary CIFAR files");
} catch (const std::filesystem::filesystem_error& error) {
  throw Error(error.path1().string(), ": ", error.code().message());
}

/// The test part, or else the validation part. Empty if neither has labels.
Dataset read_scored_part(const io::Parts& parts, const ReadOptions& options) {
  for (const io::Parts::Read* read : {&parts.test, &parts.validation}) {
    try {
      if (!*read) continue;
      if (read == &parts.validation) return (*read)(options);
      Dataset test = (*read)(options);
      if (parts.validation) options.remark("the validation part is not used, as there is a test part");
      return test;
    } catch (const io::Unlabelled& error) {
      options.remark(error.what(), ", so it is not scored");
    }
  }
  return {};
}

}  // namespace

Splits load_dataset(const std::filesystem::path& path, const ReadOptions& options) {
  const io::Parts parts = find_parts(path);
  Splits splits;
  ReadOptions alike = options;
  if (parts.train) {
    splits.train = parts.train(options);
    alike.shape = splits.train.shape();
    if (parts.are_pictures) splits.train.groups = groups_with_duplicates(splits.train);
  }
  splits.test = read_scored_part(parts, alike);
  if (!splits.train.empty() && !splits.test.empty() && splits.train.shape() != splits.test.shape()) {
    throw Error(path.string(), ": its training samples are ", splits.train.shape(), ", but its test samples are ",
                splits.test.shape());
  }
  return splits;
}

Dataset load_test_part(const std::filesystem::path& path, const ReadOptions& options) {
  const io::Parts parts = find_parts(path);
  if (!parts.test && !parts.validation) return parts.train(options);
  Dataset test = read_scored_part(parts, options);
  if (test.empty()) throw Error(path.string(), ": its test part has no labels; name the part that is to be scored");
  return test;
}

}  // namespace celm
