#pragma once

// A tiny ONNX network, written in the wire format of protocol buffers.

#include <map>
#include <string>
#include <vector>

#include <celm/core/tensor.hpp>

namespace celm::test::onnx {

inline std::string varint(std::uint64_t value) {
  std::string bytes;
  for (; value >= 128; value >>= 7) bytes += static_cast<char>(value | 128);
  return bytes + static_cast<char>(value);
}

inline std::string number(std::uint64_t field, Index value) { return varint(field << 3) + varint(value); }
inline std::string part(std::uint64_t field, const std::string& bytes) {
  return varint(field << 3 | 2) + varint(bytes.size()) + bytes;
}

/// A float tensor's name and type. An axis of 0 is left open.
inline std::string port(const std::string& name, const std::vector<Index>& axes) {
  std::string shape;
  for (const Index axis : axes) shape += part(1, axis > 0 ? number(1, axis) : "");
  return part(1, name) + part(2, part(1, number(1, 1) + part(2, shape)));
}

/// "maps" is the ReLU of a convolution with filters of count x channels x size x size, and "flat" is the same as a
/// row.
inline std::string network(const Tensor<float>& filters, const std::vector<Index>& input,
                           const std::map<std::string, std::string>& metadata = {}) {
  std::string weights = number(2, 1) + part(8, "w") +
                        part(9, {reinterpret_cast<const char*>(filters.data()), filters.values().size_bytes()});
  for (const Index axis : filters.shape().axes()) weights += number(1, axis);
  const auto node = [](const char* type, const std::string& inputs, const char* output) {
    return part(1, inputs + part(2, output) + part(4, type));
  };
  const std::string graph = node("Conv", part(1, "image") + part(1, "w"), "sums") +
                            node("Relu", part(1, "sums"), "maps") + node("Flatten", part(1, "maps"), "flat") +
                            part(2, "tiny") + part(5, weights) + part(11, port("image", input)) +
                            part(12, port("maps", {0, 0, 0, 0})) + part(12, port("flat", {0, 0}));
  std::string model = number(1, 7) + part(7, graph) + part(8, number(2, 13));
  for (const auto& [key, value] : metadata) model += part(14, part(1, key) + part(2, value));
  return model;
}

}  // namespace celm::test::onnx
