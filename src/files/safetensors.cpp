#include <bit>
#include <cstdint>
#include <cstring>
#include <deque>
#include <format>
#include <vector>

#include <zlib.h>

#include <celm/core/eigen.hpp>
#include <celm/core/quantised.hpp>

#include "files/file_error.hpp"
#include "files/safetensors.hpp"
#include "files/whole_file.hpp"

namespace celm::files {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

constexpr std::string_view opening = R"({"__metadata__":{"checksum":")";
constexpr std::string_view blank_checksum = "00000000";
constexpr const char* samples_name = "state.samples";
constexpr std::uint64_t max_header = 16 << 20;

class Checksum {
 public:
  void add(std::string_view bytes) {
    crc_ = crc32_z(crc_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  }
  std::string text() const { return std::format("{:08x}", crc_); }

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
  Reader(std::istream& stream, std::uint64_t size) : left_(size), file_(stream) {}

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

  template <class T>
  Tensor<T> tensor(const Shape& shape) {
    require(shape.size() * sizeof(T));
    auto values = Tensor<T>::uninitialized(shape);
    read(values.values());
    checksum_.add(bytes_of(values.values()));
    if constexpr (Scalar<T>) all_finite_ = all_finite_ && std::isfinite((map(values.values()) * 0).sum());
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
  std::istream& file_;
  Checksum checksum_;
  std::string stated_;
  bool all_finite_ = true;
};

template <class T>
constexpr const char* dtype =
    std::same_as<T, std::int8_t> ? "I8" : std::array{"U8", "U16", "F32", "F64"}[std::bit_width(sizeof(T)) - 1];

/// A quantised matrix as a file holds it: its levels under its own name, and then each row's step.
struct Levels {
  static constexpr const char* steps_suffix = ".steps";

  Tensor<std::int8_t> levels;
  Tensor<float> steps;

  static bool suit(const Weights& weights) {
    return !weights.is_double() && weights.shape().item_size() >= 16 && is_quantised(weights.as<float>());
  }

  static Levels of(const Tensor<float>& matrix) {
    Levels result{Tensor<std::int8_t>{matrix.shape()}, Tensor<float>{Shape{matrix.rows()}}};
    for (Index i = 0; i < matrix.rows(); ++i) {
      const float step = result.steps[i] = step_of(matrix.view().row(i));
      std::ranges::transform(matrix.view().row(i), result.levels.view().row(i).begin(),
                             [step](float value) { return static_cast<std::int8_t>(level_of(value, step)); });
    }
    return result;
  }
};

/// The header, padded to 8 bytes and with a blank checksum, and the tensors' bytes.
struct Layout {
  std::string header;
  std::vector<std::string_view> tensors;
  std::size_t tensor_bytes = 0;
  std::deque<Levels> quantised;

  explicit Layout(const Container& container) {
    Json json;
    json["__metadata__"] = {{"checksum", blank_checksum},
                            {"format", "celm"},
                            {"version", std::to_string(container.version)},
                            {"model", container.description.dump()}};
    const auto add = [&]<class T>(const std::string& name, const Tensor<T>& values) {
      const auto axes = values.shape().axes();
      tensors.push_back(bytes_of(values.values()));
      json[name] = {{"dtype", dtype<T>},
                    {"shape", std::vector(axes.begin(), axes.end())},
                    {"data_offsets", {tensor_bytes, tensor_bytes + tensors.back().size()}}};
      tensor_bytes += tensors.back().size();
    };
    for (const auto& [name, weights] : container.tensors) {
      if (Levels::suit(weights)) {
        add(name, quantised.emplace_back(Levels::of(weights.as<float>())).levels);
        add(name + Levels::steps_suffix, quantised.back().steps);
      } else {
        weights.is_double() ? add(name, weights.as<double>()) : add(name, weights.as<float>());
      }
    }
    if (container.samples)
      std::visit([&](const auto& values) { add(samples_name, values); }, container.samples->values());
    header = json.dump();
    header.resize(round_up(std::ssize(header), 8), ' ');
  }
};

PackedSamples read_samples(Reader& reader, const Json& type, const Shape& shape) {
  if (type == dtype<std::uint8_t>) return PackedSamples{reader.tensor<std::uint8_t>(shape)};
  if (type == dtype<std::uint16_t>) return PackedSamples{reader.tensor<std::uint16_t>(shape)};
  return type == dtype<float> ? PackedSamples{reader.tensor<float>(shape)}
                              : PackedSamples{reader.tensor<double>(shape)};
}

}  // namespace

Index container_bytes(const Container& container) {
  const Layout layout{container};
  return static_cast<Index>(sizeof(std::uint64_t) + layout.header.size() + layout.tensor_bytes);
}

void write_container(const std::filesystem::path& path, const Container& container) {
  Layout layout{container};
  const std::uint64_t length = layout.header.size();
  if (length > max_header) throw Error("the model's description is longer than ", max_header, " bytes");
  std::vector<std::string_view> pieces{bytes_of(std::span{&length, 1}), layout.header};
  pieces.append_range(layout.tensors);

  Checksum checksum;
  for (const std::string_view piece : pieces) checksum.add(piece);
  checksum.text().copy(&layout.header[opening.size()], blank_checksum.size());
  write_atomically(path, [&](const Append& append) { std::ranges::for_each(pieces, append); });
}

Container read_container(std::istream& stream, std::uint64_t size, int newest) {
  Reader reader{stream, size};
  const Json header = parse_json(reader.header());
  const Json& metadata = header.at("__metadata__");
  const Json version = parse_json(metadata.at("version").get<std::string>());
  if (version > newest) {
    throw Error("it is of format version ", version, ", and this celm reads up to version ", newest,
                ": use a newer celm");
  }
  NamedWeights tensors;
  std::map<std::string, Tensor<float>> levels;
  std::optional<PackedSamples> samples;
  for (const auto& [name, entry] : header.items()) {  // they lie in the header's order
    if (name == "__metadata__") continue;
    const Shape shape{entry.at("shape").get<std::vector<Index>>()};
    if (name == samples_name) {
      samples = read_samples(reader, entry.at("dtype"), shape);
    } else if (entry.at("dtype") == dtype<std::int8_t>) {
      levels[name] = reader.tensor<std::int8_t>(shape).cast<float>();
    } else {
      tensors[name] = entry.at("dtype") == dtype<double> ? Weights{reader.tensor<double>(shape)}
                                                         : Weights{reader.tensor<float>(shape)};
    }
  }
  reader.finish();
  for (auto& [name, matrix] : levels) {
    const Weights& steps = tensors[name + Levels::steps_suffix];
    map(matrix).colwise() *= map(steps.expect({matrix.rows()}).as<float>().values()).transpose();
    tensors[name] = std::move(matrix);
  }
  return {version, parse_json(metadata.at("model").get<std::string>()), std::move(tensors), std::move(samples)};
}

}  // namespace celm::files
