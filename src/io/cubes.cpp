// Hyperspectral cubes and their maps of classes.

#include <set>

#include <celm/data/dataset.hpp>
#include <celm/data/scene_files.hpp>

#include "files/file_error.hpp"
#include "io/matlab.hpp"
#include "io/npy.hpp"
#include "io/parts.hpp"

namespace celm {

Tensor<float> read_array(const std::filesystem::path& path, Index rank, const std::string& variable) {
  return files::naming(path, [&] {
    io::ByteStream bytes{path};
    Tensor<float> array = io::lower_case(path.extension().string()) == ".npy"
                              ? std::visit([](const auto& values) { return values.template cast<float>(); },
                                           io::read_npy_numbers(bytes))
                              : io::read_matlab(path, rank, variable);
    if (array.shape().rank() != rank || array.size() == 0)
      throw Error("it holds an array of ", array.shape(), ", where one of ", rank, " axes is needed");
    if (!std::ranges::all_of(array.values(), [](float value) { return std::isfinite(value); }))
      throw Error("it holds a NaN or an infinite value");
    return array;
  });
}

Scenes read_cube(const std::filesystem::path& cube, const std::filesystem::path& truth) {
  std::vector<Scene> scenes(1);
  Scene& scene = scenes.front();
  const Tensor<float> numbers = read_array(truth, 2);
  scene.image = read_array(cube, 3);
  if (numbers.shape() != Shape{scene.image.rows(), scene.image.shape().width()})
    throw Error(truth.string(), " is ", numbers.shape(), ", but ", cube.string(), " is ", scene.image.shape(),
                ", which must be height x width x bands");

  std::set<float> found{std::from_range, numbers.values()};
  found.erase(0);
  if (std::ssize(found) > Dataset::max_classes)
    throw Error(truth.string(), ": it has ", found.size(), " classes, and the limit is ", Dataset::max_classes);
  const std::vector<float> sorted{std::from_range, found};
  std::vector<std::string> classes(sorted.size());
  files::naming(truth, [&] { std::ranges::transform(sorted, classes.begin(), io::whole_label); });
  scene.mask = Mask{numbers.shape()};
  std::ranges::transform(numbers.values(), scene.mask.data(), [&](float number) {
    return number == 0 ? unlabelled
                       : static_cast<std::int16_t>(std::ranges::lower_bound(sorted, number) - sorted.begin());
  });
  return Scenes::of(std::move(scenes), std::move(classes));
}

}  // namespace celm
