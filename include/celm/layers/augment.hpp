#pragma once

#include <cmath>
#include <numbers>
#include <vector>

#include <celm/data/warp.hpp>
#include <celm/layers/layer.hpp>

namespace celm {

/// In training, adds randomly warped copies of each image, which are made when read and never stored. A copy stays
/// in its original's group, so it never validates it. In prediction it changes nothing; see `Average`.
struct Augment {
  static constexpr std::string_view name = "augment";
  Index copies = 1;
  bool flip = false;
  double shift = 0;
  double rotation = 0;
  double stretch = 0;
  double elastic = 0;

  void fields(Fields& list) {
    list.option("copies", copies, {0, 10'000}, "of each image, besides the original");
    list.option("flip", flip, "mirror every other copy, starting with the first");
    list.option("shift", shift, {0, 1000}, "largest shift along each axis, in pixels");
    list.option("rotation", rotation, {0, 180}, "largest turn, in degrees");
    list.option("stretch", stretch, {0, 0.5}, "largest change of scale along each axis, and largest shear");
    list.option("elastic", elastic, {0, 1000}, "standard deviation of a smooth random bend, in pixels");
  }

  static Shape output_shape(const Shape& input) {
    require_image(input, name);
    return input;
  }

  Dataset fit(const Dataset& input, const Context& context) const;

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    std::ranges::copy(in.values(), out.data);
  }

 private:
  Warp draw(Random random) const;
};

extern template Layer::Layer(Augment);

}  // namespace celm
