// Places MNIST's digits, or any small images, on larger canvases at several sizes, and learns to find them.

#include <iostream>

#include <celm/celm.hpp>

using celm::Index;

namespace {

/// Each has up to five random images, of 20 to 48 pixels, that do not overlap. Its ground is faint noise.
celm::Scenes canvases(const celm::Dataset& data, Index count) {
  const auto draw = [data](Index index) {
    constexpr Index side = 128;
    celm::Random random{celm::Random::derive(data.size(), index)};
    const Index channels = data.shape().channels();
    celm::Scene scene{celm::Tensor<float>{{side, side, channels}}};
    for (float& value : scene.image.values()) value = static_cast<float>(random.uniform(0, 0.1));
    for (int attempt = 0; attempt < 5; ++attempt) {
      const Index sample = random.below(data.size());
      const Index size = 20 + random.below(29);
      const celm::Box box{random.below(side - size + 1), random.below(side - size + 1), size, size};
      if (std::ranges::any_of(scene.objects,
                              [&](const celm::Object& other) { return overlap(box, other.box) > 0; }))
        continue;
      const auto image =
          celm::conform(data.samples.gather({&sample, 1}).values(), data.shape(), {size, size, channels});
      map(scene.image.view().row_range(box.y, size).col_range(box.x * channels, size * channels)) += map(image);
      scene.objects.push_back({box, data.labels[sample]});
    }
    return scene;
  };
  return {data.classes, count, draw};
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw celm::UsageError("usage: detection DATA_FOLDER MODEL_FILE");
  const auto [train, test] = celm::load_dataset(argv[1]);

  celm::Detector model;
  std::cout << model.fit(canvases(train, 2000));
  model.save(argv[2]);

  const celm::Scenes scenes = canvases(test, 500);
  const celm::Stopwatch stopwatch;
  std::cout << "mean average precision " << celm::evaluate(model, scenes).mean_average_precision() << " on "
            << scenes.size << " canvases, in " << stopwatch.seconds() << " s\nthe first has";
  for (const celm::Object& found : model.detect(scenes.at(0).image))
    std::cout << " a " << model.classes()[found.label] << " at (" << found.box.x << ", " << found.box.y << ')';
  std::cout << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
