#include <array>
#include <regex>

#include <celm/core/eigen.hpp>

#include "io/delimited_text.hpp"
#include "io/layout.hpp"
#include "io/npy.hpp"

namespace celm::io {
namespace {

struct NpyHeader {
  bool is_big_endian;
  char kind;
  Index size;  ///< of a value: in bytes, or for strings in characters
  bool is_fortran;
  Shape shape;
};

NpyHeader read_npy_header(ByteStream& file) {
  const auto magic = file.read<std::array<char, 8>>();
  if (std::string_view{magic.data(), 6} != "\x93NUMPY") throw Error("it is not a NumPy array");
  const std::size_t length = magic[6] == 1 ? file.read<std::uint16_t>() : file.read<std::uint32_t>();
  if (length > 1024) throw Error("its header is too long for a plain array");
  std::string text(length, ' ');
  file.read(std::span{text});

  static const std::regex dictionary{
      R"(\{'descr': '([<>|=])(\w)(\d{0,4})', 'fortran_order': (True|False), 'shape': \(([\dL, ]*)\))"};
  static const std::regex number{R"(\d{1,18})"};
  std::smatch match;
  if (!std::regex_search(text, match, dictionary))
    throw Error("its header is damaged, or is not that of a plain array");
  if (match[2] == "O") throw Error("it holds pickled Python objects: save an array of numbers or of strings");
  std::vector<Index> axes;
  for (std::sregex_iterator axis{match[5].first, match[5].second, number}; axis != std::sregex_iterator{}; ++axis)
    axes.push_back(std::stol(axis->str()));
  return {match[1] == ">", *match[2].first, std::stol(concat(0, match[3])), match[4] == "True", Shape{axes}};
}

template <class T>
Tensor<T> read_stored(ByteStream& file, const NpyHeader& header, const Shape& shape) {
  Tensor<T> values = file.read_array<T>(shape);
  file.require_end();
  if (header.is_big_endian) std::ranges::for_each(values.values(), swap_bytes<T>);
  return values;
}

template <class Stored, class Kept = Stored>
Array read_as(ByteStream& file, const NpyHeader& header) {
  Tensor<Stored> values = read_stored<Stored>(file, header, header.shape);
  if (header.is_fortran) values = to_row_major(values);
  if constexpr (std::same_as<Stored, Kept>) {
    return values;
  } else {
    return values.template cast<Kept>();
  }
}

Array read_numbers(ByteStream& file, const NpyHeader& header) {
  const std::string type = concat(header.kind, header.size);
  if (type == "u1") return read_as<std::uint8_t>(file, header);
  if (type == "u2") return read_as<std::uint16_t>(file, header);
  if (type == "f4") return read_as<float>(file, header);
  if (type == "f8") return read_as<double>(file, header);
  if (type == "b1" || type == "i1") return read_as<std::int8_t, float>(file, header);
  if (type == "f2") return read_as<Eigen::half, float>(file, header);
  if (type == "i2") return read_as<std::int16_t, float>(file, header);
  if (type == "i4") return read_as<std::int32_t, double>(file, header);
  if (type == "u4") return read_as<std::uint32_t, double>(file, header);
  if (type == "i8") return read_as<std::int64_t, double>(file, header);
  if (type == "u8") return read_as<std::uint64_t, double>(file, header);
  throw Error("its values are of type ", type, ", not real numbers");
}

Tensor<double> as_doubles(const Array& array) {
  return std::visit([](const auto& values) { return values.template cast<double>(); }, array);
}

/// Strings are padded with zeros: bytes, or UTF-32.
template <class Letter>
std::vector<std::string> read_strings(ByteStream& file, const NpyHeader& header) {
  if (header.shape.item_size() != 1 || header.size == 0)
    throw Error("it holds ", header.shape, " strings, not one label for each sample");
  const Tensor<Letter> letters = read_stored<Letter>(file, header, {header.shape[0], header.size});
  std::vector<std::string> names;
  for (Index i = 0; i < letters.rows(); ++i) {
    const auto row = letters.view().row(i);
    names.push_back(
        std::filesystem::path{row.begin(), std::ranges::find(row, Letter{})}.string());  // which converts to UTF-8
    if (!is_utf8(names.back())) throw Error("the label of sample ", i, " is not UTF-8");
  }
  return names;
}

}  // namespace

Array read_npy_numbers(ByteStream& file) { return read_numbers(file, read_npy_header(file)); }

Tensor<double> read_npy_doubles(ByteStream& file) { return as_doubles(read_npy_numbers(file)); }

std::vector<std::string> read_npy_labels(ByteStream& file) {
  const NpyHeader header = read_npy_header(file);
  if (header.kind == 'U') return read_strings<char32_t>(file, header);
  if (header.kind == 'S') return read_strings<char>(file, header);
  const Tensor<double> numbers = as_doubles(read_numbers(file, header));
  std::vector<std::string> names;
  for (Index i = 0; i < numbers.rows(); ++i) {
    const auto row = numbers.view().row(i);
    if (row.size() != 1 && (std::ranges::count(row, 1) != 1 || std::ranges::count(row, 0) + 1 != numbers.cols())) {
      throw Error("it holds an array of ", header.shape, ", whose row ", i, " is neither one label nor one-hot");
    }
    names.push_back(row.size() == 1 ? whole_label(row[0])
                                    : std::to_string(std::ranges::find(row, 1) - row.begin()));
  }
  return names;
}

}  // namespace celm::io
