#include <bit>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <vector>

#include <zlib.h>

#include <celm/core/eigen.hpp>

#include "files/file_error.hpp"
#include "files/safetensors.hpp"
#include "files/whole_file.hpp"

namespace celm::files {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

constexpr std::string_view opening = R"({"__metadata__":{"checksum":")";
constexpr std::string_view blank_checksum = "00000000";
constexpr std::uint64_t max_header = 16 << 20;

class Checksum {
 public:
  void add(std::string_view bytes) {
    crc_ = crc32_z(crc_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  }
  std::string text() const { return concat(std::hex, std::setfill('0'), std::setw(8), crc_); }

 private:
  uLong crc_ = 0;
};

template <class T>
std::string_view bytes_of(std::span<T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

/// Reads a file from front to back, and sums what it reads.
class Reader {
 public:
  explicit Reader(const std::filesystem::path& path)
      : left_(std::filesystem::file_size(path)), file_(path, std::ios::binary) {
    if (!file_) throw Error("cannot be read: ", system_reason());
  }

  /// Leaves the header's checksum blank, and notes what it was.
  std::string header() {
    std::uint64_t length = 0;
    std::string text(opening.size() + blank_checksum.size(), '\0');
    if (left_ >= sizeof length + text.size()) {
      read(std::span{&length, 1});
      read(std::span{text});
    }
    if (!text.starts_with(opening) || length < text.size() || length > max_header)
      throw Error("it is not a celm model file");
    stated_ = text.substr(opening.size());
    text.replace(opening.size(), blank_checksum.size(), blank_checksum);
    const std::size_t known = text.size();
    require(length - known);
    text.resize(length);
    read(std::span{text}.subspan(known));
    checksum_.add(bytes_of(std::span{&length, 1}));
    checksum_.add(text);
    return text;
  }

  template <Scalar T>
  Weights tensor(const Shape& shape) {
    require(shape.size() * sizeof(T));
    auto values = Tensor<T>::uninitialized(shape);
    read(values.values());
    checksum_.add(bytes_of(values.values()));
    all_finite_ = all_finite_ && std::isfinite((map(values.values()) * 0).sum());
    return values;
  }

  void finish() const {
    if (left_ > 0) throw Error("it is damaged: ", left_, " bytes follow its last tensor");
    if (checksum_.text() != stated_) throw Error("it is damaged: its checksum does not match");
    if (!all_finite_) throw Error("its weights hold a NaN or an infinite value");
  }

 private:
  void require(std::uint64_t bytes) const {
    if (bytes > left_) throw Error("it is truncated: at least ", bytes - left_, " bytes are missing");
  }

  template <class T>
  void read(std::span<T> values) {
    if (!file_.read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(values.size_bytes()))) {
      throw Error("cannot be read: ", system_reason());
    }
    left_ -= values.size_bytes();
  }

  std::uint64_t left_;
  std::ifstream file_;
  Checksum checksum_;
  std::string stated_;
  bool all_finite_ = true;
};

}  // namespace

void write_container(const std::filesystem::path& path, const Container& container) {
  Json header;
  header["__metadata__"] = {{"checksum", blank_checksum},
                            {"format", "celm"},
                            {"version", std::to_string(container.version)},
                            {"model", container.description.dump()}};
  std::vector<std::string_view> pieces(2);
  std::size_t offset = 0;
  for (const auto& [name, weights] : container.tensors) {
    pieces.push_back(weights.is_double() ? bytes_of(weights.as<double>().values())
                                         : bytes_of(weights.as<float>().values()));
    const auto axes = weights.shape().axes();
    header[name] = {{"dtype", weights.is_double() ? "F64" : "F32"},
                    {"shape", std::vector(axes.begin(), axes.end())},
                    {"data_offsets", {offset, offset + pieces.back().size()}}};
    offset += pieces.back().size();
  }
  std::string text = header.dump();
  text.resize(round_up(std::ssize(text), 8), ' ');
  const std::uint64_t length = text.size();
  if (length > max_header) throw Error("the model's description is longer than ", max_header, " bytes");
  pieces[0] = bytes_of(std::span{&length, 1});
  pieces[1] = text;

  Checksum checksum;
  for (const std::string_view piece : pieces) checksum.add(piece);
  checksum.text().copy(&text[opening.size()], blank_checksum.size());
  write_atomically(path, pieces);
}

Container read_container(const std::filesystem::path& path, int newest) {
  Reader reader{path};
  const Json header = parse_json(reader.header());
  const Json& metadata = header.at("__metadata__");
  const Json version = parse_json(metadata.at("version").get<std::string>());
  if (version > newest) {
    throw Error("it is of format version ", version, ", and this celm reads up to version ", newest,
                ": use a newer celm");
  }
  NamedWeights tensors;
  for (const auto& [name, entry] : header.items()) {  // they lie in the header's order
    if (name == "__metadata__") continue;
    const Shape shape{entry.at("shape").get<std::vector<Index>>()};
    tensors[name] = entry.at("dtype") == "F64" ? reader.tensor<double>(shape) : reader.tensor<float>(shape);
  }
  reader.finish();
  return {version, parse_json(metadata.at("model").get<std::string>()), std::move(tensors)};
}

}  // namespace celm::files
