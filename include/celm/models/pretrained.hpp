#pragma once

#include <celm/layers/backbone.hpp>
#include <celm/layers/power.hpp>
#include <celm/models/architecture.hpp>
#include <celm/models/head.hpp>

namespace celm {

struct Pretrained {
  static constexpr std::string_view name = "pretrained";
  static constexpr std::string_view summary = "an ELM or a kernel ELM on the features of an ONNX backbone";
  Backbone backbone{};
  Head head{.components = 512, .whitening = 0.3, .hidden = 8192};

  void fields(Fields& list) {
    backbone.list_options(list);
    head.fields(list);
  }

  std::optional<Shape> picture_size() const {
    if (backbone.file.empty()) return std::nullopt;
    const Shape input = opened().network->input;
    return Shape{input.height(), input.width()};
  }

  Layer assemble(const Dataset& data, const Context& context) const;

 private:
  Backbone opened() const {
    Backbone result = backbone;
    result.open();
    return result;
  }

  /// Tries the usual ways to scale pixels. ImageNet's for large colour inputs, and otherwise none, stands unless
  /// another is clearly better.
  static Backbone best_scaling(Backbone network, const Dataset& data, const Context& context);
};

}  // namespace celm
