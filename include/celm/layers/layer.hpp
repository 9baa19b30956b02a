#pragma once

#include <concepts>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include <celm/backend/operations.hpp>
#include <celm/core/context.hpp>
#include <celm/core/fields.hpp>
#include <celm/data/dataset.hpp>

namespace celm {

/// A layer is a copyable struct with a `name` and these members:
///
///     Shape output_shape(const Shape& input) const;  // throws if the input does not suit it; works before `fit`
///     template <Scalar T> void apply(Batch<const T> in, Batch<T> out) const;  // from any thread
///
/// and, if it needs them:
///
///     void fields(Fields& list);                               // its options and fitted state
///     void fit(const Dataset& input, const Context& context);  // learns that state
///     void open();                                             // reads any files, as it becomes a `Layer`
///     backend::Operation operation() const;                    // lets `Sequential` fuse it with its neighbours
///
/// `fit` may return the `Dataset` that later layers and the solver learn from, in place of the layer's output for
/// `input`. That is how augmentation adds rows, and how features that are already computed are passed on.
template <class L>
concept LayerType =
    Recordable<L> && requires(const L layer, const Shape& shape, Batch<const float> floats, Batch<float> float_out,
                              Batch<const double> doubles, Batch<double> double_out) {
      { layer.output_shape(shape) } -> std::same_as<Shape>;
      layer.apply(floats, float_out);
      layer.apply(doubles, double_out);
    };

/// Any layer, as a value. Copies share the layer, which never changes.
class Layer {
 public:
  static constexpr std::string_view kind = "layer";

  /// The most values that a layer may make of one sample.
  static constexpr Index max_output = Index{1} << 26;

  /// Throws `UsageError` if an option is out of range.
  template <LayerType L>
  Layer(L layer);

  /// Lets files name this type.
  template <LayerType L>
  static void enrol(Registry& registry) {
    registry.add<Layer>(L::name, from_record<L>);
  }

  Shape output_shape(const Shape& input) const {
    const Shape output = held_->output_shape(input);
    if (output.size() < 1 || output.size() > max_output) {
      throw Error(record().type, " would make ", output, " values of each sample, and the limit is ", max_output);
    }
    return output;
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    held_->apply(in, out);
  }

  template <Scalar T>
  Tensor<T> applied(Batch<const T> in) const {
    auto out = Tensor<T>::uninitialized(output_shape(in.shape).times(in.size));
    apply(in, out.batch());
    return out;
  }

  /// Becomes a copy that has learned from the data. Returns what the layer's own `fit` does, if that is a data set.
  std::optional<Dataset> fit(const Dataset& input, const Context& context) {
    output_shape(input.shape());
    std::optional<Dataset> output;
    if (std::optional<Layer> learned = held_->fitted(input, context, output)) *this = std::move(*learned);
    return output;
  }

  /// A copy that has learned from the data.
  Layer fitted(const Dataset& input, const Context& context) const {
    Layer result = *this;
    result.fit(input, context);
    return result;
  }

  std::optional<backend::Operation> operation() const { return held_->operation(); }
  const Record& record() const { return held_->record; }

  /// The layer itself, or null if it is of another type.
  template <LayerType L>
  const L* as() const {
    const auto* holder = dynamic_cast<const Holder<L>*>(held_.get());
    return holder != nullptr ? &holder->layer : nullptr;
  }

 private:
  /// The layer's record, after it has opened any files that it names.
  template <class L>
  static Record settle(L& layer) {
    if constexpr (requires { layer.open(); }) {
      detail::walk(layer, Fields{L::name});
      layer.open();
    }
    return to_record(layer);
  }

  struct Interface {
    Record record;

    explicit Interface(Record saved) : record(std::move(saved)) {}
    virtual ~Interface() = default;
    virtual Shape output_shape(const Shape& input) const = 0;
    virtual void apply(Batch<const float> in, Batch<float> out) const = 0;
    virtual void apply(Batch<const double> in, Batch<double> out) const = 0;
    virtual std::optional<Layer> fitted(const Dataset& input, const Context& context,
                                        std::optional<Dataset>& output) const = 0;
    virtual std::optional<backend::Operation> operation() const = 0;
  };

  template <class L>
  struct Holder final : Interface {
    L layer;

    explicit Holder(L held) : Interface(settle(held)), layer(std::move(held)) {}
    Shape output_shape(const Shape& input) const override { return layer.output_shape(input); }
    void apply(Batch<const float> in, Batch<float> out) const override { layer.apply(in, out); }
    void apply(Batch<const double> in, Batch<double> out) const override { layer.apply(in, out); }

    std::optional<Layer> fitted(const Dataset& input, const Context& context,
                                std::optional<Dataset>& output) const override {
      if constexpr (requires { &L::fit; }) {
        L learner = layer;
        if constexpr (std::same_as<decltype(learner.fit(input, context)), Dataset>) {
          output = learner.fit(input, context);
        } else {
          learner.fit(input, context);
        }
        return Layer{std::move(learner)};
      } else {
        return std::nullopt;
      }
    }

    std::optional<backend::Operation> operation() const override {
      if constexpr (requires { layer.operation(); }) {
        return layer.operation();
      } else {
        return std::nullopt;
      }
    }
  };

  std::shared_ptr<const Interface> held_;
};

// Not inline, so that the built-in layers can be compiled once, in the library. That keeps applications quick to
// build, and fast when they are built unoptimised.
template <LayerType L>
Layer::Layer(L layer) : held_(std::make_shared<const Holder<L>>(std::move(layer))) {}

}  // namespace celm
