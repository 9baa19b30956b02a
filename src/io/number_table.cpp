#include <algorithm>
#include <cmath>
#include <memory>

#include "io/arrays.hpp"
#include "io/text_sets.hpp"

namespace celm::io {
namespace {

constexpr Index max_named_columns = 1024;  // each name is looked for among all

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

void require_no_sum(std::string_view cell, Index line) {
  if (const std::string name = lower_case(cell); name == "sum" || name.ends_with("total"))
    throw Error("line ", line, ": '", cell, "' looks like a sum of the rows, and not a sample: remove it");
}

/// Which columns are the label or the targets, and which are the values. A header may name an index, which is
/// neither.
struct TableColumns {
  Index count;
  bool has_index = false;
  ColumnNames::Targets answers{};
  std::vector<Index> values{};

  TableColumns(const ColumnNames& names, Index columns, const ReadOptions& options) : count(columns) {
    const std::optional<Index> label = options.targets && !names.label() ? names.find({"y"}) : names.label();
    has_index =
        (label || options.targets || !options.needs_labels) && names.find({"", "id", "index", "unnamed0"}) == 0;
    const bool are_values_named = find_values(names, options.columns);
    if (are_values_named && !options.needs_labels) return;
    find_answers(names, label, options);
    for (Index column = has_index ? 1 : 0; column < count && !are_values_named; ++column) {
      if (!std::ranges::contains(answers.columns, column)) values.push_back(column);
    }
  }

  void require_sample(const RowReader& row) const {
    if (std::ssize(row.cells()) != count)
      throw row.fault("it has ", row.cells().size(), " cells where others have ", count);
    if (has_index) require_no_sum(row.cell(0), row.line());
  }

 private:
  /// A header that has none of the names is taken to have the columns in their order.
  bool find_values(const ColumnNames& names, const std::vector<std::string>& wanted) {
    if (std::ranges::none_of(wanted, [&](const std::string& name) { return names.named(name).has_value(); }))
      return false;
    for (const std::string& name : wanted) {
      if (!names.named(name)) throw Error("it has no column '", name, "', which the training data has");
      values.push_back(*names.named(name));
    }
    return true;
  }

  void find_answers(const ColumnNames& names, std::optional<Index> label, const ReadOptions& options) {
    const bool is_all_values = !label && options.shape && options.shape->size() == count - (has_index ? 1 : 0);
    if (options.targets && (options.needs_labels || !is_all_values)) {
      answers = names.targets(*options.targets, names.empty() ? 0 : label, count);
    } else if (!label && (is_all_values || names.find({"pixel0", "pixel1"}) == 0)) {
      if (options.needs_labels) throw Unlabelled("it has no column of labels");
    } else {
      Index first_other = 0;
      while (first_other + 1 < count && std::ranges::contains(values, first_other)) ++first_other;
      answers.columns = {label.value_or(first_other)};
    }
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
      if (row.cell(column).contains(mark) && !marks.contains(mark)) marks += mark;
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
  constexpr Index bytes_beside_values = 96;  // a row's label and line, in lists that grow by doubling
  Context{}.spare_memory(static_cast<double>(text.most_rows() * (8 * width + bytes_beside_values)), "reading it");
  auto values =
      Tensor<double>::uninitialized({text.most_rows(), width});  // rows that stay unused are never touched
  const bool reads_targets = options.needs_labels && options.targets;
  auto targets =
      Tensor<double>::uninitialized({text.most_rows(), reads_targets ? std::ssize(columns.answers.columns) : 0});
  std::vector<std::string> labels;
  const auto lines = std::make_shared<std::vector<Index>>();
  std::string marks;
  do {
    columns.require_sample(row);
    if (row.delimiter() == ';') require_one_decimal_mark(row, columns, marks);
    read_numbers_at(row, columns.values, values.view().row(std::ssize(*lines)));
    if (reads_targets) {
      read_numbers_at(row, columns.answers.columns, targets.view().row(std::ssize(*lines)));
    } else if (options.needs_labels) {
      labels.push_back(read_label(row, columns.answers.columns.front()));
    }
    lines->push_back(row.line());
  } while (row.next());

  if (!labels.empty() && std::ranges::count(labels, labels.back()) == 1)
    require_no_sum(labels.back(), lines->back());

  const Index count = std::ssize(*lines);
  Dataset data{PackedSamples::of(samples_from(std::move(values).first_rows(count), options), {}).source()};
  if (reads_targets)
    data = Dataset::with_targets(data.samples, std::move(targets).first_rows(count), columns.answers.names);
  if (!labels.empty()) data = Dataset::named(data.samples, labels);
  if (width <= max_named_columns)
    data.columns = options.columns.empty() ? names.distinct_cells(columns.values) : options.columns;
  data.origin = [lines, name = path.string()](Index i) { return concat(name, ", line ", (*lines)[i]); };
  return data;
}

}  // namespace celm::io
