#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <celm/core/error.hpp>
#include <celm/core/types.hpp>

namespace celm::io {

bool is_utf8(std::string_view text);

/// Walks through rows of cells, which may be quoted as in RFC 4180. Cells lose the blanks around them, and rows the
/// empty cells at their end. Empty rows, and those that start with "# ", are skipped. A copy goes on from the same
/// place.
class RowReader {
 public:
  /// A space as the delimiter stands for any run of blanks.
  RowReader(std::string_view text, char delimiter) : rest_(text), delimiter_(delimiter) {}

  /// False at the end.
  bool next();

  const std::vector<std::string>& cells() const { return cells_; }
  char delimiter() const { return delimiter_; }

  /// Empty if the row has no such cell.
  std::string_view cell(Index column) const {
    return column < std::ssize(cells_) ? std::string_view{cells_[column]} : std::string_view{};
  }

  /// Where semicolons part the cells, a comma may be the decimal mark.
  std::optional<double> number(Index column) const;

  /// An error in the present row.
  template <class... Parts>
  Error fault(const Parts&... parts) const {
    return Error("line ", line_, ": ", parts...);
  }
  Index line() const { return line_; }

 private:
  bool is_blank(char letter) const { return letter == ' ' || (letter == '\t' && delimiter_ != '\t'); }
  void skip_blanks();
  void read_quoted(std::string& cell);
  void read_plain(std::string& cell);
  void read_row();

  std::string_view rest_;
  char delimiter_;
  Index line_ = 0;
  Index lines_passed_ = 0;
  std::vector<std::string> cells_;
};

/// A UTF-8 file of such rows, gzipped or not. Errors give the cause, and callers add the path.
class DelimitedText {
 public:
  explicit DelimitedText(const std::filesystem::path& path);

  RowReader rows() const { return {text_, delimiter_}; }

  /// The commonest number of cells in the first rows.
  Index columns() const { return columns_; }

  /// No fewer than there are.
  Index most_rows() const;

 private:
  std::string text_;
  char delimiter_ = ',';
  Index columns_ = 1;
};

}  // namespace celm::io
