#include <algorithm>
#include <array>
#include <cmath>

#include "io/picture_set.hpp"
#include "io/raster.hpp"
#include "io/text_sets.hpp"

namespace celm::io {
namespace {

/// Lists that were made on Windows have backslashes.
fs::path resolve(const fs::path& folder, std::string name) {
  std::error_code ignored;
  if (name.contains('\\') && !fs::exists(folder / name, ignored)) std::ranges::replace(name, '\\', '/');
  return folder / name;
}

/// Text that is pasted into a spreadsheet brings no-break spaces, which would split a class in two.
std::string with_plain_spaces(std::string label) {
  for (std::size_t at = 0; (at = label.find("\u00A0", at)) != std::string::npos;) label.replace(at, 2, " ");
  label.erase(label.find_last_not_of(' ') + 1);
  return label.erase(0, label.find_first_not_of(' '));
}

std::optional<Index> column_of_path(const RowReader& row, const fs::path& folder) {
  for (Index column = 0; column < std::min<Index>(std::ssize(row.cells()), 16); ++column) {
    if (is_picture(resolve(folder, row.cells()[column]))) return column;
  }
  return std::nullopt;
}

/// Which column holds what.
class ListColumns {
 public:
  ListColumns(const ColumnNames& names, Index path, Index count)
      : names_(names),
        count_(count),
        path_(path),
        label_(names.label()),
        weight_(names.find({"weight"})),
        group_(names.find({"group"})),
        split_(names.find({"split"})) {
    const std::array box{names.find({"x", "left", "x1", "xmin"}),
                         names.find({"y", "top", "y1", "ymin"}),
                         names.find({"x2", "xmax", "right"}),
                         names.find({"y2", "ymax", "bottom"}),
                         names.find({"width", "w"}),
                         names.find({"height", "h"})};
    has_corners_ = box[2] && box[3];
    if (box[0] && box[1]) {
      if (!has_corners_ && !(box[4] && box[5]))
        throw Error("a crop needs the columns x, y, width and height, or x1, y1, x2 and y2");
      crop_ = {*box[0], *box[1], *box[has_corners_ ? 2 : 4], *box[has_corners_ ? 3 : 5]};
    }
    if (names.empty() && count == 6 && path == 0) {
      label_ = 1;
      crop_ = {2, 3, 4, 5};
    }
    if (!label_ && count == 2 && !weight_ && !group_ && !split_) label_ = 1 - path;
  }

  void require_label() const {
    if (!label_ && count_ > 2)
      throw Error("it has ", count_, " columns, so it needs a header that calls one of them 'label'");
    if (!label_) throw Unlabelled("it lists no labels");
  }

  ColumnNames::Targets targets(const std::vector<std::string>& asked) const {
    return names_.targets(asked, label_, count_);
  }

  std::string label(const RowReader& row) const {
    if (row.cell(*label_).empty()) throw row.fault("it needs both a path and a label");
    return with_plain_spaces(row.cells()[*label_]);
  }

  Part part(const RowReader& row) const {
    const Part named = split_ ? part_named(row.cell(*split_)) : &Parts::train;
    if (named == nullptr) throw row.fault("the split is '", row.cell(*split_), "', not train, val or test");
    return named;
  }

  /// Without its label.
  PictureFile file(const RowReader& row, const fs::path& folder) const {
    if (std::ssize(row.cells()) > count_)
      throw row.fault("it has ", row.cells().size(), " cells where others have ", count_,
                      "; put quotes around text that holds a '", row.delimiter(), "'");
    if (row.cell(path_).empty()) throw row.fault("it needs both a path and a label");
    PictureFile file{resolve(folder, row.cells()[path_])};
    if (group_) file.group = row.cell(*group_);
    if (weight_) file.weight = row.cell(*weight_).empty() ? 1 : number(row, *weight_, "weight", 0);
    if (crop_ && std::ranges::any_of(*crop_, [&](Index column) { return !row.cell(column).empty(); })) {
      const auto at = [&](int k) { return std::lround(number(row, crop_->at(k), "crop", -1e9)); };
      file.crop = {at(0), at(1), at(2) - (has_corners_ ? at(0) : 0), at(3) - (has_corners_ ? at(1) : 0)};
    }
    return file;
  }

 private:
  static double number(const RowReader& row, Index column, const char* what, double least) {
    const std::optional<double> value = row.number(column);
    if (!value || !(*value >= least && *value <= 1e9))
      throw row.fault("'", row.cell(column), "' is not a number that a ", what, " can have");
    return *value;
  }

  ColumnNames names_;
  Index count_;
  Index path_;
  std::optional<Index> label_;
  std::optional<Index> weight_;
  std::optional<Index> group_;
  std::optional<Index> split_;
  std::optional<std::array<Index, 4>> crop_;
  bool has_corners_ = false;
};

/// The pictures of one part, among the rows from this one on.
Dataset read_listed(RowReader row, const ListColumns& columns, Part part, const fs::path& list,
                    ReadOptions options) {
  std::vector<PictureFile> listed;
  naming_text(list, [&] {
    const bool reads_labels = options.needs_labels && !options.targets;
    if (reads_labels) columns.require_label();
    const auto targets =
        options.needs_labels && options.targets ? columns.targets(*options.targets) : ColumnNames::Targets{};
    options.targets = targets.names;
    do {
      if (columns.part(row) != part) continue;
      PictureFile& file = listed.emplace_back(columns.file(row, list.parent_path()));
      if (reads_labels) file.label = columns.label(row);
      for (const Index column : targets.columns) file.targets.push_back(finite_number(row, column));
    } while (row.next());
  });
  return read_picture_set(std::move(listed), options);
}

}  // namespace

std::optional<Parts> parse_picture_list(const std::shared_ptr<const DelimitedText>& file, const fs::path& list) {
  const DelimitedText& text = *file;
  const fs::path folder = list.parent_path();
  RowReader row = text.rows();
  ColumnNames names;  // of the last row before the pictures that is as wide as theirs
  Index count = text.columns();
  std::optional<Index> path;
  for (int passed = 0; !path; ++passed) {
    if (passed == 20 || !row.next()) return std::nullopt;
    path = column_of_path(row, folder);
    if (!path && std::ssize(row.cells()) >= text.columns()) {
      names = ColumnNames{row};
      count = std::ssize(row.cells());
    }
  }
  const ListColumns columns{names, *path, count};
  Parts parts{.are_pictures = true};
  const RowReader start = row;
  do {
    const Part part = columns.part(row);
    if (!(parts.*part))
      parts.*part = [file, start, columns, part, list](const ReadOptions& options) {
        return read_listed(start, columns, part, list, options);
      };
  } while (row.next());
  return parts;
}

}  // namespace celm::io
