#include <algorithm>
#include <array>
#include <cstdint>

#include "files/file_error.hpp"
#include "io/byte_stream.hpp"
#include "io/layout.hpp"
#include "io/matrix_files.hpp"

namespace celm::io {
namespace {

enum class Type { uint8, int8, int16, int32, float32, float64 };

struct Header {
  bool is_idx;  ///< big-endian; NORB is little-endian
  Type type;
  Shape shape;
};

Shape read_axes(ByteStream& file, Index rank, bool is_idx) {
  if (rank < 1 || rank > 4) throw Error("its header gives ", rank, " axes, and 1 to 4 can be read");
  std::vector<Index> axes;
  while (std::ssize(axes) < (is_idx ? rank : std::max<Index>(rank, 3))) {
    auto axis = file.read<std::uint32_t>();
    if (is_idx) swap_bytes(axis);
    axes.push_back(axis);
  }
  axes.resize(rank);
  if (std::ranges::contains(axes, 0)) throw Error("it holds no values: its header gives ", join(axes, "x"));
  return Shape{axes};
}

Header read_header(ByteStream& file) {
  struct Code {
    std::uint32_t idx;
    std::uint32_t norb;
    Type type;
  };
  constexpr std::array<Code, 6> codes{{{0x08, 0x1E3D4C55, Type::uint8},
                                       {0x09, 0, Type::int8},
                                       {0x0B, 0x1E3D4C56, Type::int16},
                                       {0x0C, 0x1E3D4C54, Type::int32},
                                       {0x0D, 0x1E3D4C51, Type::float32},
                                       {0x0E, 0x1E3D4C53, Type::float64}}};
  const auto magic = file.read<std::uint32_t>();
  for (const Code& code : codes) {
    if ((magic & 0xFFFFFF) == code.idx << 16) return {true, code.type, read_axes(file, magic >> 24, true)};
    if (magic != 0 && magic == code.norb)
      return {false, code.type, read_axes(file, file.read<std::int32_t>(), false)};
  }
  throw Error("it is neither an IDX file nor a NORB matrix");
}

template <class T>
Tensor<T> read_values(ByteStream& file, const Header& header) {
  Tensor<T> values = file.read_array<T>(header.shape);
  file.require_end();
  if (header.is_idx && sizeof(T) > 1) std::ranges::for_each(values.values(), swap_bytes<T>);
  return values;
}

template <class T>
Source to_samples(Tensor<T> values, const Header& header, bool is_transposed) {
  const Shape& stored = header.shape;
  require_finite(values);
  if (stored.rank() == 3 && is_transposed) {
    transpose_each(values.batch(), stored[1]);
    return std::move(values).reshaped({stored[0], stored[2], stored[1], 1});
  }
  if (stored.rank() == 3) return std::move(values).reshaped({stored[0], stored[1], stored[2], 1});
  if (stored.rank() == 2 || header.is_idx) return values;
  transpose_each(values.batch(), stored[1]);
  return std::move(values).reshaped({stored[0], stored[2], stored[3], stored[1]});
}

template <class T>
std::vector<Index> to_labels(const Tensor<T>& values) {
  return {std::from_range, values.values()};
}

}  // namespace

Source read_matrix_samples(const std::filesystem::path& path, bool is_transposed) {
  return files::naming(path, [&] {
    ByteStream file{path};
    const Header header = read_header(file);
    if (header.shape.rank() == 1) throw Error("it holds a list of ", header.shape, " numbers, not images");
    if (header.type == Type::uint8)
      return to_samples(read_values<std::uint8_t>(file, header), header, is_transposed);
    if (header.type == Type::float32) return to_samples(read_values<float>(file, header), header, is_transposed);
    if (header.type == Type::float64) return to_samples(read_values<double>(file, header), header, is_transposed);
    throw Error("its images are signed integers, whose scale is unknown: store them as bytes or floats");
  });
}

std::vector<Index> read_matrix_labels(const std::filesystem::path& path) {
  return files::naming(path, [&] {
    ByteStream file{path};
    const Header header = read_header(file);
    if (header.shape.item_size() != 1)
      throw Error("it holds an array of ", header.shape, ", not one label for each image");
    if (header.type == Type::uint8) return to_labels(read_values<std::uint8_t>(file, header));
    if (header.type == Type::int8) return to_labels(read_values<std::int8_t>(file, header));
    if (header.type == Type::int16) return to_labels(read_values<std::int16_t>(file, header));
    if (header.type == Type::int32) return to_labels(read_values<std::int32_t>(file, header));
    throw Error("its labels are not whole numbers");
  });
}

}  // namespace celm::io
