#pragma once

#include <concepts>
#include <functional>
#include <string_view>
#include <utility>

#include <celm/layers/layer.hpp>

namespace celm {

/// A named model: options, and the rule that assembles layers from them. The rule may look at the training data.
template <class M>
concept ModelType = Recordable<M> && requires(const M model, const Dataset& data, const Context& context) {
  { M::summary } -> std::convertible_to<std::string_view>;
  { model.assemble(data, context) } -> std::convertible_to<Layer>;
};

/// What a classifier is made from: a named model, or layers that are used as they are.
class Architecture {
 public:
  static constexpr std::string_view kind = "model";

  template <class M>
    requires(!std::same_as<M, Architecture> && ModelType<M>)
  Architecture(const M& model)
      : record_(to_record(model)),
        summary_(M::summary),
        assemble_([model](const Dataset& data, const Context& context) { return model.assemble(data, context); }) {
    if constexpr (requires { model.picture_size(); }) picture_size_ = model.picture_size();
  }

  template <class L>
    requires(!std::same_as<L, Architecture> && std::convertible_to<L, Layer>)
  Architecture(const L& layers)
      : record_{.type = "custom"},
        assemble_([held = Layer{layers}](const Dataset&, const Context&) { return held; }) {}

  /// Lets the registry build this model from its name and settings.
  template <ModelType M>
  static void enrol(Registry& registry) {
    registry.add<Architecture>(M::name, from_record<M>);
  }

  /// The model's name and options.
  const Record& record() const { return record_; }
  std::string_view summary() const { return summary_; }

  /// What to give as `ReadOptions::largest`, if the model gains by larger pictures than the usual ones.
  const std::optional<Shape>& picture_size() const { return picture_size_; }

  /// The layers, not yet fitted.
  Layer assemble(const Dataset& data, const Context& context) const { return assemble_(data, context); }

 private:
  Record record_;
  std::string_view summary_;
  std::function<Layer(const Dataset&, const Context&)> assemble_;
  std::optional<Shape> picture_size_;
};

}  // namespace celm
