// Finds the lists or tables at a path.

#include <memory>
#include <set>

#include "files/file_error.hpp"
#include "io/raster.hpp"
#include "io/text_sets.hpp"

namespace celm::io {
namespace {

/// Only a list can name parts within itself.
Parts parts_of_file(const fs::path& path) {
  return files::naming(path, [&] {
    if (has_picture_suffix(path))
      throw Error("it is one picture: name a folder that has a subfolder for each class");
    const auto text = std::make_shared<const DelimitedText>(path);
    if (auto parts = parse_picture_list(text, path)) return *parts;
    return Parts{.train = [text, path](const ReadOptions& options) {
      return naming_text(path, [&] { return parse_table(*text, path, options); });
    }};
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

std::optional<Index> ColumnNames::named(const std::string& name) const {
  if (const auto exact = std::ranges::find(cells_, name); exact != cells_.end()) return exact - cells_.begin();
  const std::string plain = join(words_of(name), "");
  const bool is_ascii = std::ranges::all_of(name, [](unsigned char letter) { return letter < 128; });
  return is_ascii && !plain.empty() && std::ranges::count(names_, plain) == 1 ? find({plain}) : std::nullopt;
}

std::vector<std::string> ColumnNames::distinct_cells(const std::vector<Index>& columns) const {
  const std::vector<std::string> cells = pick(cells_, columns);
  return std::set(cells.begin(), cells.end()).size() == cells.size() ? cells : std::vector<std::string>{};
}

ColumnNames::Targets ColumnNames::targets(std::vector<std::string> asked, std::optional<Index> usual,
                                          Index count) const {
  if (asked.empty()) asked = {usual && !empty() ? cells_[*usual] : "target"};
  Targets result;
  for (const std::string& name : asked) {
    std::optional<Index> column = named(name);
    const bool is_named = column.has_value();
    for (Index k = 0; k < count && !column; ++k)
      column = name == std::to_string(k + 1) ? std::optional{k} : std::nullopt;
    if (!column && name == "target") column = usual;
    if (!column)
      throw Error("it has no column '", name, "'", suggestion(name, cells_),
                  ": name or number the targets' columns with --target");
    if (std::ranges::contains(result.columns, *column)) throw Error("the target '", name, "' is given twice");
    result.columns.push_back(*column);
    result.names.push_back(is_named || empty() || name == "target" ? name : cells_[*column]);
  }
  return result;
}

double finite_number(const RowReader& row, Index column) {
  const std::optional<double> value = row.number(column);
  if (!value || !std::isfinite(*value))
    throw row.fault("cell ", column + 1, " is '", row.cell(column), "', not a plain, finite number");
  return *value;
}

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
