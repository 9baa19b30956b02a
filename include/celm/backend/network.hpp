#pragma once

#include <functional>
#include <string>

#include <celm/core/tensor.hpp>

namespace celm::backend {

/// An ONNX network that ONNX Runtime has opened.
struct Network {
  struct Request {
    std::string file;
    std::string output;  ///< empty for the first
    Index free_side;     ///< of the input, where the network leaves that open

    bool operator==(const Request&) const = default;
  };

  Request request;
  Shape input{};  ///< height x width x channels
  Index outputs = 0;
  std::string checksum{};  ///< CRC-32 of the file, and of its weights if they are in NAME.data or NAME_data
  std::string mean{};      ///< this and the next two: its metadata "mean", "std" and "interpolation", if any
  std::string deviation{};
  std::string interpolation{};
  /// The features of one image, from any thread. Maps and tokens are averaged over their places.
  std::function<Tensor<float>(const Tensor<float>& image)> run{};

  /// Errors name the file. A build without ONNX Runtime says so.
  static Network open(const Request& request);
};

}  // namespace celm::backend
