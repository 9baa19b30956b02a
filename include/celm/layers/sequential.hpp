#pragma once

#include <algorithm>
#include <initializer_list>
#include <utility>
#include <vector>

#include <celm/layers/fusion.hpp>
#include <celm/layers/layer.hpp>

namespace celm {

/// Layers that feed each other, in order. Each is fitted on the output of those before it.
struct Sequential {
  static constexpr std::string_view name = "sequential";

  std::vector<Layer> layers;

  Sequential() = default;
  Sequential(std::initializer_list<Layer> list) : layers(list) {}

  void fields(Fields& list) { list.parts("layers", layers); }

  Shape output_shape(Shape shape) const {
    for (const Layer& layer : layers) shape = layer.output_shape(shape);
    return shape;
  }

  Dataset fit(Dataset input, const Context& context) {
    Sequential since;  // the layers after `input`, which run as one so that they can fuse
    for (Index i = 0; i < std::ssize(layers); ++i) {
      input.is_kernel = false;  // only the last layer speaks to the solver
      if (std::optional<Dataset> output = layers[i].fit(since.output_for(input), context.part(i))) {
        input = std::move(*output);
        since.layers.clear();
      } else {
        since.layers.push_back(layers[i]);
      }
    }
    return since.output_for(input);
  }

  Dataset output_for(const Dataset& input) const;

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    const std::vector<detail::Step> steps = detail::plan_steps(layers, in.shape);
    if (steps.empty()) return copy(in.matrix(), out.matrix());

    // A few samples at a time go through all steps, so that what lies between them stays in cache.
    Index widest = 1;
    for (std::size_t s = 0; s + 1 < steps.size(); ++s) widest = std::max(widest, steps[s].output.size());
    const Index group = std::min(std::max<Index>((Index{1} << 17) / widest, 1), in.size);
    auto between = Tensor<T>::uninitialized({2, group * widest});
    Index first = 0;
    do {  // once even for an empty batch, which checks the weights against the shapes
      Batch<const T> from = in.range(first, group);
      for (Index s = 0; s < std::ssize(steps); ++s) {
        const Batch<T> to = s + 1 == std::ssize(steps)
                                ? out.range(first, group)
                                : Batch<T>{between.view().row(s % 2).data(), from.size, steps[s].output};
        steps[s].run(from, to);
        from = to;
      }
    } while ((first += group) < in.size);
  }
};

extern template Layer::Layer(Sequential);

inline Dataset Sequential::output_for(const Dataset& input) const {
  return layers.empty() ? input : input.through(Layer{*this});
}

}  // namespace celm
