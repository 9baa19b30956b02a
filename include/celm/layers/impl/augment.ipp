#include <celm/layers/augment.hpp>

namespace celm {

Dataset Augment::fit(const Dataset& input, const Context& context) const {
  const Index size = input.size();
  Dataset result = input.repeated(copies + 1);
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

Warp Augment::draw(Random random) const {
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

}  // namespace celm
