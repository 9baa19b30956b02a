#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include <nlohmann/json.hpp>

#include "io/byte_stream.hpp"
#include "io/delimited_text.hpp"

namespace celm::io {
namespace {

bool ends_line(char letter) { return letter == '\n' || letter == '\r'; }

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const auto fills = [&](auto& value) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc{} && end == text.data() + text.size();
  };
  if (int whole = 0; fills(whole)) return whole;  // most pixels are, and these parse several times as fast
  if (double real = 0; fills(real)) return real;
  return std::nullopt;
}

/// In counters of one byte, which vectorise ten times as well as `count_if`.
template <class Counts>
Index count_bytes(std::string_view text, Counts counts) {
  constexpr std::size_t run = 240;
  Index total = 0;
  for (std::size_t first = 0; first < text.size(); first += run) {
    std::uint8_t some = 0;
    for (const char byte : text.substr(first, run)) some += counts(byte) ? 1 : 0;
    total += some;
  }
  return total;
}

/// The commonest number of cells, if the delimiter splits at least half of the first rows; otherwise 1.
Index usual_columns(RowReader reader) {
  std::map<Index, Index> counts;
  Index rows = 0;
  try {
    for (; rows < 40 && reader.next(); ++rows) ++counts[std::ssize(reader.cells())];
  } catch (const Error&) {  // a quote that is open with this delimiter; the real reading reports it
    rows = std::max<Index>(rows, 1);
  }
  if (2 * counts[1] > rows) return 1;
  counts[1] = 0;
  return std::ranges::max_element(counts, {},
                                  [](const auto& entry) { return std::pair{entry.second, entry.first}; })
      ->first;
}

}  // namespace

bool is_utf8(std::string_view text) try {
  return !nlohmann::json(text).dump().empty();
} catch (const nlohmann::json::type_error&) {
  return false;
}

void RowReader::skip_blanks() {
  while (!rest_.empty() && is_blank(rest_.front())) rest_.remove_prefix(1);
}

void RowReader::read_quoted(std::string& cell) {
  do {
    const std::size_t end = rest_.find('"', 1);
    if (end == std::string_view::npos) throw fault("a quote is opened and never closed");
    cell += rest_.substr(1, end - (rest_.substr(end).starts_with("\"\"") ? 0 : 1));
    rest_.remove_prefix(end + 1);
  } while (rest_.starts_with('"'));
  lines_passed_ += std::ranges::count(cell, '\n');
}

void RowReader::read_plain(std::string& cell) {
  std::size_t end = 0;
  while (end < rest_.size() && rest_[end] != delimiter_ && !ends_line(rest_[end]) &&
         (delimiter_ != ' ' || rest_[end] != '\t'))
    ++end;
  std::size_t length = end;
  while (length > 0 && is_blank(rest_[length - 1])) --length;
  cell += rest_.substr(0, length);
  rest_.remove_prefix(end);
}

void RowReader::read_row() {
  cells_.clear();
  line_ = ++lines_passed_;
  for (skip_blanks(); !rest_.empty() && !ends_line(rest_.front()); skip_blanks()) {
    std::string& cell = cells_.emplace_back();
    if (rest_.starts_with('"')) read_quoted(cell);
    read_plain(cell);
    if (rest_.starts_with(delimiter_)) rest_.remove_prefix(1);
  }
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
}

bool RowReader::next() {
  while (!rest_.empty()) {
    const bool is_comment = rest_.starts_with("# ");
    if (is_comment) rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
    read_row();
    if (!cells_.empty()) return true;
  }
  return false;
}

std::optional<double> RowReader::number(Index column) const {
  const std::string_view text = cell(column);
  if (delimiter_ != ';' || !text.contains(',')) return parse_number(text);
  std::string with_point;
  std::ranges::replace_copy(text, std::back_inserter(with_point), ',', '.');
  return parse_number(with_point);
}

DelimitedText::DelimitedText(const std::filesystem::path& path) : text_(ByteStream{path}.read_rest()) {
  if (text_.starts_with("\xEF\xBB\xBF")) text_.erase(0, 3);
  const bool is_ascii = count_bytes(text_, [](signed char byte) { return byte <= 0; }) == 0;
  if (!is_ascii && (text_.contains('\0') || !is_utf8(text_))) {
    throw Error("it is not UTF-8 text. If it is a list or a table, save it as CSV in UTF-8");
  }
  for (const char delimiter : {'\t', ';', ',', '|', ' '}) {
    delimiter_ = delimiter;
    columns_ = usual_columns(rows());
    if (columns_ > 1) return;
  }
}

Index DelimitedText::most_rows() const {
  return 1 +
         std::min(count_bytes(text_, [](char letter) { return ends_line(letter); }), std::ssize(text_) / columns_);
}

}  // namespace celm::io
