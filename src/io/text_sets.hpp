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
  explicit ColumnNames(const RowReader& header) {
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

 private:
  std::vector<std::string> names_;
};

/// Empty unless the text lists pictures. Relative paths start at the list's folder.
std::optional<Parts> parse_picture_list(const DelimitedText& text, const fs::path& list);

/// A row for each sample, with the label first unless a header says otherwise.
Dataset parse_table(const DelimitedText& text, const fs::path& path, const ReadOptions& options);

}  // namespace celm::io
