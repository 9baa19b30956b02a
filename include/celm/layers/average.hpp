#pragma once

#include <vector>

#include <celm/core/eigen.hpp>
#include <celm/data/warp.hpp>
#include <celm/layers/sequential.hpp>

namespace celm {

/// The mean output of some layers over fixed views of the image: itself, four diagonal shifts if `shift` is not
/// zero, and the mirror images of those if `flip` is set. The layers learn from the images as they are.
///
/// Used in training too, it makes features that ignore those changes, with no more rows to fit. Around all layers
/// and in prediction only, it averages the scores.
struct Average {
  static constexpr std::string_view name = "average";
  Sequential layers{};
  bool flip = false;
  double shift = 0;
  bool in_training = true;

  void fields(Fields& list) {
    layers.fields(list);
    list.option("flip", flip, "add the mirror image of each view");
    list.option("shift", shift, {0, 1000}, "of the four further views along each axis, in pixels");
    list.option("in_training", in_training, "average in training as well as in prediction");
  }

  Shape output_shape(const Shape& input) const {
    require_image(input, name);
    return layers.output_shape(input);
  }

  Dataset fit(const Dataset& input, const Context& context) {
    const Dataset output = layers.fit(input, context);
    return in_training ? input.through(*this) : output;
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    layers.apply(in, out);
    const std::vector<Warp> views = other_views();
    if (views.empty()) return;
    auto images = Tensor<T>::uninitialized(in.shape.times(in.size));
    auto outputs = Tensor<T>::uninitialized(out.shape.times(in.size));
    for (const Warp& view : views) {
      const Tensor<float> places = view.places(in.shape);
      for (Index i = 0; i < in.size; ++i)
        backend::warp<T>(in.shape, in.sample(i), places.values(), images.batch().sample(i));
      layers.apply<T>(images.batch(), outputs.batch());
      map(out.values()) += map(outputs.values());
    }
    map(out.values()) *= 1 / static_cast<T>(views.size() + 1);
  }

 private:
  std::vector<Warp> other_views() const {
    std::vector<Warp> views;
    const auto step = static_cast<float>(shift);
    for (int corner = 0; corner < 4 && shift > 0; ++corner) {
      views.push_back({.shift = {corner < 2 ? -step : step, corner % 2 == 0 ? -step : step}});
      if (flip) views.push_back(views.back().mirrored());
    }
    if (flip) views.push_back(Warp{}.mirrored());
    return views;
  }
};

extern template Layer::Layer(Average);

}  // namespace celm
