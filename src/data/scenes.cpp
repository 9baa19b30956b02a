#include <map>
#include <numbers>

#include <celm/core/random.hpp>
#include <celm/data/scenes.hpp>

namespace celm {
namespace {

void require_mask(const Mask& mask) {
  if (mask.shape().rank() != 2 || mask.size() == 0)
    throw Error("a mask must be height x width, not ", mask.shape());
}

/// arrange(pixels) puts those of one class in the order in which they are taken for training.
template <class Arrange>
MaskSplit split_each_class(const Mask& mask, double share, const Arrange& arrange) {
  require_mask(mask);
  if (!(share > 0 && share < 1))
    throw UsageError("the share to train on is ", share, ", and must be between 0 and 1");
  std::map<std::int16_t, std::vector<Index>> classes;
  for (Index pixel = 0; pixel < mask.size(); ++pixel) {
    if (mask[pixel] != unlabelled) classes[mask[pixel]].push_back(pixel);
  }
  MaskSplit split{mask, mask};
  std::ranges::fill(split.train.values(), unlabelled);
  for (auto& entry : classes) {
    std::vector<Index>& pixels = entry.second;
    arrange(pixels);
    pixels.resize(static_cast<std::size_t>(std::ceil(share * static_cast<double>(pixels.size()) * (1 - 1e-12))));
    for (const Index pixel : pixels) std::swap(split.train[pixel], split.test[pixel]);
  }
  return split;
}

}  // namespace

Scene Scenes::at(Index index) const {
  if (index < 0 || index >= size) throw Error("there is no scene ", index, " among ", size);
  Scene scene = read(index);
  const Shape& shape = scene.image.shape();
  const auto is_known = [&](Index label) { return label >= 0 && label < std::ssize(classes); };
  if (shape.rank() != 3 || shape.size() == 0)
    throw Error("scene ", index, " is ", shape, ", not height x width x channels");
  if (!std::ranges::all_of(scene.image.values(), [](float value) { return std::isfinite(value); }))
    throw Error("scene ", index, " holds a NaN or an infinite value");
  if (scene.mask.size() > 0 && scene.mask.shape() != Shape{shape.height(), shape.width()})
    throw Error("scene ", index, " is ", shape, ", but its mask is ", scene.mask.shape());
  for (const Index label : scene.mask.values()) {
    if (label != unlabelled && !is_known(label))
      throw Error("scene ", index, " has label ", label, ", but there are ", classes.size(), " class names");
  }
  for (const Object& object : scene.objects) {
    if (!is_known(object.label) || std::min(object.box.width, object.box.height) < 1)
      throw Error("scene ", index, " has an object of ", object.box.width, "x", object.box.height, " with label ",
                  object.label, ", and there are ", classes.size(), " class names");
  }
  return scene;
}

Mask resized(const Mask& mask, Index height, Index width) {
  require_mask(mask);
  Mask result(height, width);
  const MatrixView<const std::int16_t> from = mask;
  for (Index y = 0; y < height; ++y) {
    for (Index x = 0; x < width; ++x)
      result[y * width + x] = from((2 * y + 1) * from.rows / (2 * height), (2 * x + 1) * from.cols / (2 * width));
  }
  return result;
}

MaskSplit split_at_random(const Mask& mask, double share, std::uint64_t seed) {
  Random random{seed};
  return split_each_class(mask, share, [&](std::vector<Index>& pixels) { random.shuffle(pixels); });
}

MaskSplit split_apart(const Mask& mask, double share, Index margin, std::uint64_t seed) {
  if (margin < 0) throw UsageError("the margin is ", margin, ", and must not be negative");
  Random random{seed};
  const Index width = mask.cols();
  MaskSplit split = split_each_class(mask, share, [&](std::vector<Index>& pixels) {
    const double angle = random.uniform(0, 2 * std::numbers::pi);
    std::ranges::stable_sort(pixels, {}, [&, down = std::sin(angle), across = std::cos(angle)](Index pixel) {
      const auto [y, x] = std::div(pixel, width);
      return down * static_cast<double>(y) + across * static_cast<double>(x);
    });
  });
  for (Index pixel = 0; pixel < mask.size(); ++pixel) {
    if (split.train[pixel] == unlabelled) continue;
    const auto [y, x] = std::div(pixel, width);
    const Index top = std::max<Index>(y - margin, 0);
    const Index left = std::max<Index>(x - margin, 0);
    const auto near = split.test.view().row_range(top, y + margin + 1 - top).col_range(left, x + margin + 1 - left);
    for (Index row = 0; row < near.rows; ++row) std::ranges::fill(near.row(row), unlabelled);
  }
  return split;
}

}  // namespace celm
