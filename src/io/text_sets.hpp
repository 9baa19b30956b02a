// The two kinds of delimited text. Errors give the cause, and callers add the path.

#pragma once

#include <initializer_list>
#include <optional>

#include "io/delimited_text.hpp"
#include "io/parts.hpp"

namespace celm::io {

/// A header's cells, as their words run together: "File Name" is "filename".
class ColumnNames {
 public:
  ColumnNames() = default;
  explicit ColumnNames(const RowReader& header) : cells_(header.cells()) {
    for (const std::string& cell : header.cells()) names_.push_back(join(words_of(cell), ""));
  }

  /// The column of the first of these names that is there.
  std::optional<Index> find(std::initializer_list<std::string_view> choices) const {
    for (const std::string_view name : choices) {
      if (const auto found = std::ranges::find(names_, name); found != names_.end()) return found - names_.begin();
    }
    return std::nullopt;
  }

  std::optional<Index> label() const {
    return find({"label", "labels", "class", "classname", "classid", "category", "target"});
  }
  bool empty() const { return names_.empty(); }

  /// The column whose cell is that name, or else is spelt like it.
  std::optional<Index> named(const std::string& name) const;

  /// The cells of those columns, unless two are the same.
  std::vector<std::string> distinct_cells(const std::vector<Index>& columns) const;

  /// The columns of `ReadOptions::targets` among `count`, and what to call them. "target" stands for the usual
  /// column.
  struct Targets {
    std::vector<Index> columns;
    std::vector<std::string> names;
  };
  Targets targets(std::vector<std::string> asked, std::optional<Index> usual, Index count) const;

 private:
  std::vector<std::string> cells_;
  std::vector<std::string> names_;
};

/// As `files::naming`, but `Unlabelled` stays what it is.
template <class Work>
auto naming_text(const fs::path& path, const Work& work) try {
  return work();
} catch (const Unlabelled& error) {
  throw Unlabelled(path.string(), ": ", error.what());
} catch (const Error& error) {
  throw Error(path.string(), ": ", error.what());
}

/// Throws unless the cell holds one.
double finite_number(const RowReader& row, Index column);

/// Empty unless the text lists pictures. Relative paths start at the list's folder.
std::optional<Parts> parse_picture_list(const std::shared_ptr<const DelimitedText>& file, const fs::path& list);

/// A row for each sample, with the label first unless a header says otherwise.
Dataset parse_table(const DelimitedText& text, const fs::path& path, const ReadOptions& options);

}  // namespace celm::io
