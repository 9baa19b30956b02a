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

/// Which column is the label, and which are the values. A header may name an index, which is neither.
struct TableColumns {
  Index count;
  Index label = 0;
  std::vector<Index> values{};

  TableColumns(const ColumnNames& names, Index columns) : count(columns) {
    const std::optional<Index> named = names.label();
    const Index first = names.find({"", "id", "index", "unnamed0"}) == 0 && named ? 1 : 0;
    label = named.value_or(0);
    for (Index column = first; column < count; ++column) {
      if (column != label) values.push_back(column);
    }
  }

  std::string read(const RowReader& row, std::span<double> out) const {
    if (std::ssize(row.cells()) != count)
      throw row.fault("it has ", row.cells().size(), " cells where others have ", count);
    for (std::size_t k = 0; k < values.size(); ++k) {
      const std::optional<double> value = row.number(values[k]);
      if (!value || !std::isfinite(*value))
        throw row.fault("cell ", values[k] + 1, " is '", row.cell(values[k]), "', not a plain, finite number");
      out[k] = *value;
    }
    const std::optional<double> number = row.number(label);
    if (row.cell(label).empty() || (number && *number != std::round(*number))) {
      throw row.fault("the label is '", row.cell(label),
                      "', not a name or a whole number. It must come first, or under the header 'label'");
    }
    return number ? whole_label(*number) : row.cells()[label];
  }
};

/// Beside decimal commas, "1.234" may be a thousand and more.
void require_one_decimal_mark(const RowReader& row, const TableColumns& columns, std::string& marks) {
  for (const Index column : columns.values) {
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
    if (text.columns() < 2 || passed == 20 || !row.next())
      throw Error("it is neither a list of pictures and labels nor a table of numbers with the label first");
    if (!precedes_data(row, text.columns())) break;
    if (std::ssize(row.cells()) == text.columns()) names = ColumnNames{row};
  }
  const bool fills_shape = options.shape && options.shape->size() == text.columns();
  if (!names.label() && (fills_shape || names.find({"pixel0", "pixel1"}) == 0))
    throw Unlabelled(path.string(), ": it has no column of labels");

  const TableColumns columns{names, text.columns()};
  const Index width = std::ssize(columns.values);
  Context{}.spare_memory(8 * static_cast<double>(text.most_rows() * width), "reading it");
  auto values =
      Tensor<double>::uninitialized({text.most_rows(), width});  // rows that stay unused are never touched
  std::vector<std::string> labels;
  const auto lines = std::make_shared<std::vector<Index>>();
  std::string marks;
  do {
    if (row.delimiter() == ';') require_one_decimal_mark(row, columns, marks);
    labels.push_back(columns.read(row, values.view().row(std::ssize(labels))));
    lines->push_back(row.line());
  } while (row.next());

  const Source scaled = samples_from(std::move(values).first_rows(std::ssize(labels)), options);
  Dataset data = Dataset::named(PackedSamples::of(scaled, {}).source(), labels);
  data.origin = [lines, name = path.string()](Index i) { return concat(name, ", line ", (*lines)[i]); };
  return data;
}

}  // namespace celm::io
