// Finds out which format a path holds, and reads its parts.

#include <charconv>

#include <celm/data/duplicates.hpp>
#include <celm/data/pictures.hpp>
#include <celm/data/readers.hpp>

#include "io/parts.hpp"
#include "io/picture_set.hpp"
#include "io/raster.hpp"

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

/// Formats that have only classes give their names as targets, where those are numbers.
Dataset read_part(const io::Parts::Read& read, const ReadOptions& options) {
  Dataset data = read(options);
  if (!options.targets || !options.needs_labels || data.has_targets()) return data;
  Tensor<double> numbers(std::ssize(data.classes), 1);
  for (Index k = 0; k < numbers.size(); ++k) {
    const std::string& name = data.classes[k];
    if (std::from_chars(name.data(), name.data() + name.size(), numbers[k]).ptr != name.data() + name.size() ||
        !std::isfinite(numbers[k]))
      throw Error("the class '", name, "' is not a number, so it cannot be a target");
  }
  data.targets = numbers.pick(std::exchange(data.labels, {}).to_vector());
  data.classes = options.targets->size() == 1 ? *options.targets : std::vector<std::string>{"target"};
  return data;
}

/// The test part, or else the validation part. Empty if neither has labels.
Dataset read_scored_part(const io::Parts& parts, const ReadOptions& options) {
  for (const io::Parts::Read* read : {&parts.test, &parts.validation}) {
    try {
      if (!*read) continue;
      if (read == &parts.validation) return read_part(*read, options);
      Dataset test = read_part(*read, options);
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
  alike.team = {};
  if (parts.train) {
    splits.train = read_part(parts.train, options);
    alike.shape = splits.train.shape();
    alike.columns = splits.train.columns;
    if (options.targets) alike.targets = splits.train.classes;
    if (parts.are_pictures && !splits.train.empty()) splits.train.groups = groups_with_duplicates(splits.train);
    if (!parts.are_pictures && options.team.size() > 1) {  // of pictures, only the share was decoded
      const auto [begin, end] = io::share_of(splits.train.size(), options.team);
      std::vector<Index> own(end - begin);
      std::ranges::iota(own, begin);
      splits.train = splits.train.subset(own);
    }
  }
  if (options.team.rank() > 0) return splits;
  splits.test = read_scored_part(parts, alike);
  if (!splits.train.empty() && !splits.test.empty() && splits.train.shape() != splits.test.shape()) {
    throw Error(path.string(), ": its training samples are ", splits.train.shape(), ", but its test samples are ",
                splits.test.shape());
  }
  return splits;
}

Dataset load_test_part(const std::filesystem::path& path, const ReadOptions& options) {
  const io::Parts parts = find_parts(path);
  if (!parts.test && !parts.validation) return read_part(parts.train, options);
  Dataset test = read_scored_part(parts, options);
  if (test.empty()) throw Error(path.string(), ": its test part has no labels; name the part that is to be scored");
  return test;
}

Dataset load_samples(const std::vector<std::filesystem::path>& paths, ReadOptions options) {
  options.needs_labels = false;
  std::vector<io::PictureFile> pictures;
  for (const std::filesystem::path& path : paths) {
    const bool is_folder = std::filesystem::is_directory(path);
    const auto found = is_folder ? find_pictures(path) : std::vector{path};
    if (paths.size() == 1 && (is_folder ? found.empty() : !io::is_picture(path)))
      return load_test_part(path, options);
    if (found.empty()) throw Error(path.string(), ": there are no pictures here");
    for (const std::filesystem::path& picture : found) pictures.push_back({picture});
  }
  return io::read_picture_set(std::move(pictures), options);
}

}  // namespace celm
