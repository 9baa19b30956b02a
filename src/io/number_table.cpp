#include <algorithm>
#include <cmath>
#include <memory>

#include "io/arrays.hpp"
#include "io/text_sets.hpp"

namespace celm::io {
namespace {

/// A title or a header is mostly text, or counts its columns off, as pandas does for unnamed ones.
bool precedes_data(const RowReader& row, Index columns) {
  Index numbers = 0;
  Index in_sequence = 0;
  for (Index column = 0; column < std::ssize(row.cells()); ++column) {
    numbers += row.number(column) ? 1 : 0;
    in_sequence += column > 0 && row.number(column) == row.number(column - 1).value_or(-1) + 1 ? 1 : 0;
  }
  return 2 * numbers < columns || (columns > 16 && in_sequence >= columns - (row.number(0) ? 1 : 2)) ||
         ColumnNames{row}.label();
}

/// Which columns are the label or the targets, and which are the values. A header may name an index, which is
/// neither.
struct TableColumns {
  Index count;
  ColumnNames::Targets answers{};
  std::vector<Index> values{};

  TableColumns(const ColumnNames& names, Index columns, const ReadOptions& options) : count(columns) {
    const std::optional<Index> named = options.targets && !names.label() ? names.find({"y"}) : names.label();
    const bool may_have_index = named || options.targets || !options.needs_labels;
    Index first = may_have_index && names.find({"", "id", "index", "unnamed0"}) == 0 ? 1 : 0;
    const bool is_all_values = !named && options.shape && options.shape->size() == count - first;
    if (options.targets && (options.needs_labels || !is_all_values)) {
      answers = names.targets(*options.targets, names.empty() ? 0 : named, count);
    } else if (!named && (is_all_values || names.find({"pixel0", "pixel1"}) == 0)) {
      if (options.needs_labels) throw Unlabelled("it has no column of labels");
    } else {
      answers.columns = {named.value_or(0)};
    }
    for (; first < count; ++first) {
      if (std::ranges::count(answers.columns, first) == 0) values.push_back(first);
    }
  }

  void require_all_cells(const RowReader& row) const {
    if (std::ssize(row.cells()) != count)
      throw row.fault("it has ", row.cells().size(), " cells where others have ", count);
  }
};

void read_numbers_at(const RowReader& row, const std::vector<Index>& columns, std::span<double> out) {
  std::ranges::transform(columns, out.begin(), [&](Index column) { return finite_number(row, column); });
}

std::string read_label(const RowReader& row, Index column) {
  const std::optional<double> number = row.number(column);
  if (row.cell(column).empty() || (number && *number != std::round(*number))) {
    throw row.fault("the label is '", row.cell(column),
                    "', not a name or a whole number. It must come first, or under the header 'label'. To predict "
                    "numbers, add --task regression");
  }
  return number ? whole_label(*number) : row.cells()[column];
}

/// Beside decimal commas, "1.234" may be a thousand and more.
void require_one_decimal_mark(const RowReader& row, const TableColumns& columns, std::string& marks) {
  for (Index column = 0; column < columns.count; ++column) {
    if (!row.number(column)) continue;
    for (const char mark : {'.', ','}) {
      if (row.cell(column).find(mark) != std::string_view::npos && marks.find(mark) == std::string::npos)
        marks += mark;
    }
    if (marks.size() > 1)
      throw row.fault("'", row.cell(column),
                      "' mixes points with commas in this file: save it without thousands separators");
  }
}

}  // namespace

Dataset parse_table(const DelimitedText& text, const fs::path& path, const ReadOptions& options) {
  RowReader row = text.rows();
  ColumnNames names;
  for (int passed = 0;; ++passed) {
    if (text.columns() < (options.needs_labels ? 2 : 1) || passed == 20 || !row.next())
      throw Error("it is neither a list of pictures and labels nor a table of numbers with the label first");
    if (!precedes_data(row, text.columns())) break;
    if (std::ssize(row.cells()) == text.columns()) names = ColumnNames{row};
  }
  const TableColumns columns{names, text.columns(), options};
  const Index width = std::ssize(columns.values);
  Context{}.spare_memory(8 * static_cast<double>(text.most_rows() * width), "reading it");
  auto values =
      Tensor<double>::uninitialized({text.most_rows(), width});  // rows that stay unused are never touched
  const bool reads_targets = options.needs_labels && options.targets;
  auto targets =
      Tensor<double>::uninitialized({text.most_rows(), reads_targets ? std::ssize(columns.answers.columns) : 0});
  std::vector<std::string> labels;
  const auto lines = std::make_shared<std::vector<Index>>();
  std::string marks;
  do {
    columns.require_all_cells(row);
    if (row.delimiter() == ';') require_one_decimal_mark(row, columns, marks);
    read_numbers_at(row, columns.values, values.view().row(std::ssize(*lines)));
    if (reads_targets) {
      read_numbers_at(row, columns.answers.columns, targets.view().row(std::ssize(*lines)));
    } else if (options.needs_labels) {
      labels.push_back(read_label(row, columns.answers.columns.front()));
    }
    lines->push_back(row.line());
  } while (row.next());

  const Index count = std::ssize(*lines);
  Dataset data{PackedSamples::of(samples_from(std::move(values).first_rows(count), options), {}).source()};
  if (reads_targets)
    data = Dataset::with_targets(data.samples, std::move(targets).first_rows(count), columns.answers.names);
  if (!labels.empty()) data = Dataset::named(data.samples, labels);
  data.origin = [lines, name = path.string()](Index i) { return concat(name, ", line ", (*lines)[i]); };
  return data;
}

}  // namespace celm::io
