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

  Dataset fit(const Dataset& input, const Context& context) const {
    const Index size = input.size();
    std::vector<Index> originals = first_indices(size * (copies + 1));
    for (Index& index : originals) index %= size;
    Dataset result = input.subset(originals);
    if (result.groups.empty()) result.groups = std::move(originals);

    const auto read = [rule = *this, plain = result.samples, size, seed = context.seed]<Scalar T>(Indices rows,
                                                                                                  Batch<T> out) {
      plain.read(rows, out);
      std::vector<T> image(out.shape.size());
      for (Index i = 0; i < out.size; ++i) {
        if (rows[i] < size) continue;
        const Warp warp = rule.draw(Random{Random::derive(seed, static_cast<std::uint64_t>(rows[i]))});
        const bool mirrors = rule.flip && rows[i] / size % 2 == 1;
        std::ranges::copy(out.sample(i), image.begin());
        backend::warp<T>(out.shape, image, (mirrors ? warp.mirrored() : warp).places(out.shape).values(),
                         out.sample(i));
      }
    };
    result.samples = result.samples.derive(result.size(), input.shape(), read);
    return result;
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    std::ranges::copy(in.values(), out.data);
  }

 private:
  Warp draw(Random random) const {
    const auto within = [&](double bound) { return static_cast<float>(random.uniform(-bound, bound)); };
    const float angle = within(rotation * std::numbers::pi / 180);
    const float cosine = std::cos(angle);
    const float sine = std::sin(angle);
    Warp warp{{cosine + within(stretch), -sine, sine + within(stretch), cosine + within(stretch)},
              {within(shift), within(shift)}};
    if (elastic > 0) warp.bend = Tensor<float>{Shape{4, 4, 2}};
    for (float& value : warp.bend.values()) value = static_cast<float>(elastic * random.normal());
    return warp;
  }
};

extern template Layer::Layer(Augment);

}  // namespace celm
