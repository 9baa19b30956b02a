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

  void fit(const Dataset& input, const Context& context) {
    Sequential done;
    for (const Layer& layer : layers) {
      done.layers.push_back(layer.fitted(input.through(done), context.part(std::ssize(done.layers))));
    }
    *this = std::move(done);
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    const std::vector<detail::Step> steps = detail::plan_steps(layers, in.shape);
    if (steps.empty()) return copy(in.matrix(), out.matrix());

    // A few samples at a time go through all steps, so that what lies between them stays in cache.
    Index widest = 1;
    for (std::size_t s = 0; s + 1 < steps.size(); ++s) widest = std::max(widest, steps[s].output.size());
    const Index room = std::max<Index>((Index{1} << 19) / widest, 1);
    const Index group = std::min(room < 6 ? room : room / 6 * 6, in.size);  // the kernels take rows in sixes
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

}  // namespace celm
