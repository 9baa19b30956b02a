#pragma once

#include <filesystem>
#include <memory>
#include <sstream>
#include <string>

#include <celm/backend/network.hpp>
#include <celm/core/eigen.hpp>
#include <celm/data/picture.hpp>
#include <celm/layers/layer.hpp>

namespace celm {

/// The features of a trained ONNX network. Each image is stretched to the network's input, turned to its grey or
/// colour, and becomes (x - mean) / std. A model keeps the network's path and checksum, and not its weights.
struct Backbone {
  static constexpr std::string_view name = "backbone";
  std::string file{};
  std::string output{};
  Index size = 224;
  std::string mean{};
  std::string deviation{};
  std::string interpolation{};
  std::string checksum{};
  std::shared_ptr<const backend::Network> network{};  ///< once it is open

  /// Those options that a model passes on.
  void list_options(Fields& list) {
    list.file("file", file, "the ONNX network");
    list.option("output", output, "the name of its output with the features; empty for the first");
    list.option("size", size, {1, 4096}, "side of its input, if it leaves that open");
    list.option("mean", mean, "of pixels from 0 to 1, for all channels or each; empty for what the file states");
    list.option("std", deviation, "what they are then divided by, in the same way");
    list.option("interpolation", interpolation,
                "bilinear or bicubic; empty for what the file states, or else bicubic");
  }

  void fields(Fields& list) {
    list_options(list);
    list.option("checksum", checksum, "of the only network that will do; empty for any");
  }

  /// Fills in what the file states. Becoming a `Layer` does this too.
  void open();

  Shape output_shape(const Shape& input) const;

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    const std::vector<float> means = for_each_channel(mean, 0);
    const std::vector<float> deviations = for_each_channel(deviation, 1);
    const auto filter = parse_name<Interpolation>(interpolation, "backbone: interpolation");
    for (Index i = 0; i < in.size; ++i) {
      Tensor<float> image =
          conform(Tensor<float>::from(in.range(i, 1).matrix()).values(), in.shape, network->input, filter);
      auto pixels = map(MatrixView<float>{image.data(), image.size() / std::ssize(means), std::ssize(means)});
      pixels = (pixels.rowwise() - map(std::span{means})).rowwise() / map(std::span{deviations});
      const Tensor<float> features = network->run(image);
      if (features.size() != out.shape.size()) throw Error(file, ": the size of its output varies");
      copy(features.view(), out.range(i, 1).matrix());
    }
  }

 private:
  /// Reads "0.5", "0.4, 0.5, 0.6", or the same in brackets.
  std::vector<float> for_each_channel(std::string text, float usual) const;
};

/// For loading a model whose backbone has moved to that path.
inline Registry with_backbone(const std::filesystem::path& path, Registry registry = builtin_registry()) {
  registry.locate = [path](const std::filesystem::path& /*named*/) { return path; };
  return registry;
}

extern template Layer::Layer(Backbone);

}  // namespace celm
