#include <fstream>

#include <matio.h>
#include <zlib.h>

#include <celm/core/context.hpp>

#include "io/layout.hpp"
#include "io/matlab.hpp"

namespace celm::io {
namespace {

using Variable = std::unique_ptr<matvar_t, void (*)(matvar_t*)>;

bool is_real_array(const matvar_t& variable, Index rank) {
  return variable.class_type >= MAT_C_DOUBLE && variable.class_type <= MAT_C_UINT64 && variable.isComplex == 0 &&
         variable.rank == rank && variable.name != nullptr && variable.dims != nullptr &&
         *std::min_element(variable.dims, variable.dims + rank) > 1;
}

/// Whether the next `length` bytes are a whole zlib stream with the right checksum.
bool inflates(std::istream& file, std::streamsize length) {
  z_stream stream{};
  int status = inflateInit(&stream);
  std::vector<char> in(1 << 16);
  std::vector<Bytef> out(1 << 18);
  while (status == Z_OK) {
    if (stream.avail_in == 0) {
      length -= stream.avail_in = file.read(in.data(), std::min(length, std::ssize(in))).gcount();
      stream.next_in = reinterpret_cast<Bytef*>(in.data());
    }
    stream.next_out = out.data();
    stream.avail_out = out.size();
    status = inflate(&stream, Z_NO_FLUSH);
  }
  inflateEnd(&stream);
  return status == Z_STREAM_END;
}

/// matio makes up what a file that ends early lacks, and reads past damage. In version 5, each variable starts with
/// its type and its length.
void require_sound_variables(const std::filesystem::path& path) {
  std::ifstream file{path, std::ios::binary};
  const bool is_swapped = file.seekg(126).get() == 'M';
  std::array<std::uint32_t, 2> tag{};
  for (std::uintmax_t end = 128;
       file.seekg(static_cast<std::streamoff>(end)).read(reinterpret_cast<char*>(tag.data()), sizeof tag);) {
    if (is_swapped) std::ranges::for_each(tag, swap_bytes<std::uint32_t>);
    end += sizeof tag + tag[1];
    if (end > file_size(path)) throw Error("it is truncated");
    if (tag[0] == MAT_T_COMPRESSED && !inflates(file, tag[1])) throw Error("it is damaged");
  }
}

Variable find_variable(mat_t* file, Index rank, const std::string& name) {
  std::vector<std::string> names;
  Variable found{nullptr, Mat_VarFree};
  while (Variable next{Mat_VarReadNextInfo(file), Mat_VarFree}) {
    if (!is_real_array(*next, rank)) continue;
    names.emplace_back(next->name);
    if (name.empty() || name == names.back()) found = std::move(next);
  }
  if (names.empty()) throw Error("it holds no real array of ", rank, " axes");
  if (!found || (name.empty() && names.size() > 1))
    throw Error("its arrays of ", rank, " axes are ", join(names), ": name one of them");
  return found;
}

}  // namespace

Tensor<float> read_matlab(const std::filesystem::path& path, Index rank, const std::string& variable) {
  const std::unique_ptr<mat_t, int (*)(mat_t*)> file{Mat_Open(path.c_str(), MAT_ACC_RDONLY), Mat_Close};
  if (!file) throw Error("it is not a MATLAB file");
  if (Mat_GetVersion(file.get()) == MAT_FT_MAT5) require_sound_variables(path);
  const Variable array = find_variable(file.get(), rank, variable);
  const Shape shape{std::vector<Index>(array->dims, array->dims + rank)};
  Context{}.spare_memory(16 * static_cast<double>(shape.size()), concat("an array of ", shape));
  if (Mat_VarReadDataAll(file.get(), array.get()) != 0 || array->data == nullptr ||
      static_cast<Index>(array->nbytes) != shape.size() * array->data_size)
    throw Error("it is truncated or damaged");

  const auto read_as = [&]<class T>(T /*type*/) {
    return to_row_major(
        Tensor<float>::from(MatrixView<const T>{static_cast<const T*>(array->data), 1, shape.size()})
            .reshaped(shape));
  };
  switch (array->data_type) {
    case MAT_T_DOUBLE:
      return read_as(double{});
    case MAT_T_SINGLE:
      return read_as(float{});
    case MAT_T_INT8:
      return read_as(std::int8_t{});
    case MAT_T_UINT8:
      return read_as(std::uint8_t{});
    case MAT_T_INT16:
      return read_as(std::int16_t{});
    case MAT_T_UINT16:
      return read_as(std::uint16_t{});
    case MAT_T_INT32:
      return read_as(std::int32_t{});
    case MAT_T_UINT32:
      return read_as(std::uint32_t{});
    case MAT_T_INT64:
      return read_as(std::int64_t{});
    case MAT_T_UINT64:
      return read_as(std::uint64_t{});
    default:
      throw Error("its values are not real numbers");
  }
}

}  // namespace celm::io
