#pragma once

// What segmentation and detection share. Only src/models/ includes this.

#include <celm/core/stopwatch.hpp>
#include <celm/data/sampling.hpp>
#include <celm/data/windows.hpp>
#include <celm/models/scanner.hpp>
#include <celm/models/scoring.hpp>

namespace celm::detail {

/// Each name's place in `known`, followed by those that it lacks.
inline std::vector<Index> places_among(std::vector<std::string> known, const std::vector<std::string>& names) {
  std::vector<Index> places;
  for (const std::string& name : names) {
    places.push_back(std::ranges::find(known, name) - known.begin());
    if (places.back() == std::ssize(known)) known.push_back(name);
  }
  return places;
}

/// The nearest size that is whole cells.
inline Shape in_whole_cells(const Scan& scan, double height, double width) {
  const Index cell = scan.cell();
  const auto whole = [cell](double side) {
    return cell * std::max<Index>(std::lround(side / static_cast<double>(cell)), 1);
  };
  return {whole(height), whole(width), scan.channels};
}

/// Height x width x channels of the cells of an image that is whole cells.
inline Tensor<float> maps_of(const Scan& scan, const Tensor<float>& image) {
  const Shape grid = scan.maps.output_shape(image.shape());
  if (grid.height() * scan.cell() != image.rows() || grid.width() * scan.cell() != image.shape().width())
    throw UsageError("the maps make ", grid, " of an image of ", image.shape(),
                     ", and must cover it evenly: pad them");
  auto maps = Tensor<float>::uninitialized(grid);
  scan.maps.apply<float>({image.data(), 1, image.shape()}, {maps.data(), 1, grid});
  return maps;
}

/// The most channels, and the median height and width, of up to 15 scenes from across the list.
inline Shape typical_shape(const Scenes& scenes) {
  std::vector<Shape> shapes(std::min<Index>(scenes.size, 15));
  const Index count = std::ssize(shapes);
  parallel_for(count, [&](Index i) { shapes[i] = scenes.at(i * scenes.size / count).image.shape(); });
  const auto ranked = [&](Index axis, Index rank) {
    std::ranges::sort(shapes, {}, [&](const Shape& shape) { return shape[axis]; });
    return shapes[rank][axis];
  };
  return {ranked(0, count / 2), ranked(1, count / 2), ranked(2, count - 1)};
}

/// Some cells of one scene, with their classes.
struct Picked {
  Tensor<float> rows{};
  std::vector<Index> labels{};
};

/// The steps of a fit that both tasks take.
class ScanFit {
 public:
  ScanFit(const Scanner& design, const Scenes& data, const FitOptions& given)
      : scanner(design), scenes(data), options(given), limit_(given.threads) {
    if (scenes.size == 0) throw Error("there are no training scenes");
    if (options.keeps_state) throw UsageError("segmenters and detectors keep no training state");
    if (scanner.rows < 2 || scanner.size < 0)
      throw UsageError("a scanner needs two rows or more, and a size that is not negative");
    to_record(scan);
    typical = typical_shape(scenes);
    scan.channels = typical.channels();
    scan.finish = {};
  }

  /// The maps learn from a few random scenes at that shape, without their labels.
  void fit_maps(const Shape& shape) {
    const Scenes& all = scenes;
    const Source images{all.size, shape, [&all](Indices indices, auto out) {
                          for (Index i = 0; i < out.size; ++i) {
                            const Tensor<float> image = all.at(indices[i]).image;
                            std::ranges::copy(conform(image.values(), image.shape(), out.shape).values(),
                                              out.sample(i).begin());
                          }
                        }};
    const Index count = std::clamp<Index>((Index{1} << 21) / shape.size(), 1, 32);
    scan.maps.fit({images.gather(random_indices(all.size, count, context.random()))}, context.part(0));
  }

  /// pick(scene, random) for each of those scenes, on celm's threads. About `rows` are picked in all.
  template <class Pick>
  auto pick_from(Indices chosen, Index rows, const Pick& pick) {
    context.spare_memory(8 * static_cast<double>(rows * scan.cell_shape().size()),
                         concat("learning from ", rows, " cells"));
    std::vector<decltype(pick(Scene{}, Random{0}))> all(chosen.size());
    const Context own = context.part(++passes_);
    const Index step = 16 * Index{thread_count()};
    for (Index first = 0; first < std::ssize(chosen); first += step) {
      context.report("features", first, std::ssize(chosen));
      parallel_for(std::min(step, std::ssize(chosen) - first), [&](Index i) {
        all[first + i] = pick(scenes.at(chosen[first + i]), own.part(first + i).random());
      });
    }
    return all;
  }

  /// The parts must outlive the result. Where there are several, each is a group, so that lambda is chosen on other
  /// scenes.
  template <class Part>
  Dataset joined(const std::vector<Part>& parts, std::vector<std::string> classes) const {
    Dataset data{.classes = std::move(classes)};
    std::vector<const float*> rows;
    for (const Picked& part : parts) {
      const Index group = std::ssize(rows);
      for (Index i = 0; i < std::ssize(part.labels); ++i) rows.push_back(&part.rows(i, 0));
      std::ranges::copy(part.labels, std::back_inserter(data.labels));
      if (parts.size() >= 5) data.groups.edit().resize(rows.size(), group);
    }
    if (rows.empty()) throw Error("nothing in the training scenes is labelled");
    data.samples = {std::ssize(data.labels), scan.cell_shape(), [rows](Indices indices, auto out) {
                      for (Index i = 0; i < out.size; ++i)
                        std::copy_n(rows[indices[i]], out.shape.size(), out.sample(i).begin());
                    }};
    return data;
  }

  Training classify(const Dataset& cells) const {
    return train_model(Task::classification, scanner.cells, cells, options);
  }

  Training finished(Training training, Task task) const {
    training.model.architecture = Scan::name;
    training.model.task = task;
    training.model.scan = scan;
    training.report.seconds = stopwatch_.seconds();
    return training;
  }

  const Scanner& scanner;
  const Scenes& scenes;
  const FitOptions& options;
  const Context context{.seed = options.seed, .memory = options.memory, .progress = options.progress};
  Scan scan = scanner.scan;
  Shape typical;

 private:
  Stopwatch stopwatch_;
  ThreadLimit limit_;
  Index passes_ = 0;
};

}  // namespace celm::detail
