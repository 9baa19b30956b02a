// Finds the lists or tables at a path.

#include <memory>

#include "files/file_error.hpp"
#include "io/raster.hpp"
#include "io/text_sets.hpp"

namespace celm::io {
namespace {

/// As `files::naming`, but `Unlabelled` stays what it is.
Dataset read_table(const DelimitedText& text, const fs::path& path, const ReadOptions& options) try {
  return parse_table(text, path, options);
} catch (const Unlabelled&) {
  throw;
} catch (const Error& error) {
  throw Error(path.string(), ": ", error.what());
}

/// Only a list can name parts within itself.
Parts parts_of_file(const fs::path& path) {
  return files::naming(path, [&] {
    if (has_picture_suffix(path))
      throw Error("it is one picture: name a folder that has a subfolder for each class");
    const auto text = std::make_shared<const DelimitedText>(path);
    if (auto parts = parse_picture_list(*text, path)) return *parts;
    return Parts{.train = [text, path](const ReadOptions& options) { return read_table(*text, path, options); }};
  });
}

/// CSV and TSV files, and other text files that are named as a part or as labels.
bool may_hold_data(fs::path path) {
  if (!fs::is_regular_file(path)) return false;
  if (lower_case(path.extension().string()) == ".gz") path.replace_extension();
  const std::string suffix = lower_case(path.extension().string());
  if (suffix == ".csv" || suffix == ".tsv" || part_named(suffix) != nullptr) return true;
  return (suffix == ".txt" || suffix.empty()) &&
         (part_named(path.stem().string()) != nullptr || lower_case(path.stem().string()) == "labels");
}

}  // namespace

std::optional<Parts> find_text_files(const fs::path& path) {
  if (!fs::is_directory(path)) return parts_of_file(path);
  std::vector<fs::path> found = visible_entries(path);
  std::erase_if(found, [](const fs::path& file) { return !may_hold_data(file); });
  if (found.empty()) return std::nullopt;

  const auto named_as = [&](Part part) {
    std::vector<fs::path> some = found;
    std::erase_if(some, [&](const fs::path& file) { return part_named(file.filename().string()) != part; });
    if (some.size() > 1)
      throw Error(some[0].string(), " and ", some[1].string(), " could both be the data: name one of the files");
    return some;
  };
  std::vector<fs::path> train = named_as(&Parts::train);
  if (train.empty()) train = named_as(nullptr);
  Parts parts = train.empty() ? Parts{} : parts_of_file(train.front());
  for (const Part part : {&Parts::test, &Parts::validation}) {
    for (const fs::path& file : named_as(part)) {
      parts.*part = [file](const ReadOptions& options) { return load_test_part(file, options); };
    }
  }
  return parts;
}

}  // namespace celm::io
