#pragma once

// How a detector learns and scores. Only src/models/ includes this.

#include <celm/eval/boxes.hpp>
#include <celm/eval/calibration.hpp>
#include <celm/eval/metrics.hpp>
#include <celm/models/pyramid.hpp>
#include <celm/solvers/ridge.hpp>

namespace celm::detail {

/// For each window, its likeliest class but the background, and the probability of that.
inline std::vector<Object> guesses_of(const TrainedModel& model, const Source& windows) {
  std::vector<Object> guesses(windows.size());
  scores_of(model, windows).visit<double>(first_indices(windows.size()), [&](Index first, Batch<double> chunk) {
    for (Index i = 0; i < chunk.size; ++i) {
      const std::span<double> scores = chunk.sample(i);
      softmax(scores, model.sharpness);
      const Index label = best_of(scores.first(scores.size() - 1));
      guesses[first + i] = {{}, label, scores[label]};
    }
  });
  return guesses;
}

/// Fits on the objects' windows and random others, adds the background that this first model finds hardest, and
/// fits again. A last ridge fit, from the objects' features, corrects the boxes.
class DetectorFit {
 public:
  DetectorFit(const Scanner& scanner, const Scenes& scenes, const FitOptions& options)
      : fit_(scanner, scenes, options), classes_(scenes.classes) {
    if (fit_.scan.superpixels > 0) throw UsageError("a detector takes no superpixels");
    classes_.emplace_back();
  }

  Training run() && {
    constexpr Index max_mined_scenes = 400;
    const Index count = fit_.scenes.size;
    const Index rows = fit_.scanner.rows;
    const Index objects = measure_objects();
    fit_.fit_maps(in_whole_cells(fit_.scan, static_cast<double>(fit_.typical.height()),
                                 static_cast<double>(fit_.typical.width())));
    const Index views = std::clamp<Index>(rows / 2 / objects, 1, 8);
    const Index others = std::min(rows / 4, std::max<Index>(views * objects, 2000));
    std::vector<Windows> picked =
        fit_.pick_from(first_indices(count), views * objects + 2 * others, [&](const Scene& scene, Random random) {
          return pick_first(scene, views, divide_up(others, count), random);
        });

    const TrainedModel first = fit_.classify(fit_.joined(picked, classes_)).model;
    const std::vector<Index> mined = random_indices(fit_.scenes.size, max_mined_scenes, fit_.context.random());
    std::ranges::move(fit_.pick_from(mined, others,
                                     [&](const Scene& scene, Random /*random*/) {
                                       return pick_hardest(scene, first, divide_up(others, std::ssize(mined)));
                                     }),
                      std::back_inserter(picked));
    const Dataset windows = fit_.joined(picked, classes_);
    Training training = fit_.classify(windows);
    fit_.scan.finish = {solve_changes(training.model, windows, picked)};
    return fit_.finished(std::move(training), Task::detection);
  }

 private:
  static constexpr double object_overlap = 0.6;
  static constexpr double background_overlap = 0.4;

  /// The objects' windows come first, and each has a change.
  struct Windows : Picked {
    std::vector<double> changes{};
  };

  Index background() const { return std::ssize(classes_) - 1; }

  double frame_height(const Box& box) const {
    return std::max(static_cast<double>(box.height), static_cast<double>(box.width) / fit_.scan.aspect);
  }

  /// The least box of the windows' shape around an object's.
  Box frame_of(const Box& box) const {
    const Index height = std::lround(frame_height(box));
    const Index width = std::lround(frame_height(box) * fit_.scan.aspect);
    return {box.x - (width - box.width) / 2, box.y - (height - box.height) / 2, width, height};
  }

  /// Sets the windows' shape and range of sizes, and counts the objects.
  Index measure_objects() {
    std::vector<Box> boxes;
    for (const auto& objects :
         fit_.pick_from(first_indices(fit_.scenes.size), 0,
                        [](const Scene& scene, Random /*random*/) { return scene.objects; })) {
      for (const Object& object : objects) boxes.push_back(object.box);
    }
    if (boxes.empty()) throw Error("the training scenes have no objects");
    const auto aspect = [](const Box& box) {
      return static_cast<double>(box.width) / static_cast<double>(box.height);
    };
    std::ranges::sort(boxes, {}, aspect);
    fit_.scan.aspect = std::clamp(aspect(boxes[boxes.size() / 2]), 0.125, 8.0);
    const auto [lowest, tallest] =
        std::ranges::minmax(boxes, {}, [&](const Box& box) { return frame_height(box); });
    fit_.scan.smallest =
        std::max(frame_height(lowest), static_cast<double>(fit_.scan.window * fit_.scan.cell()) / 4);
    fit_.scan.largest = std::max(frame_height(tallest), fit_.scan.smallest);
    return std::ssize(boxes);
  }

  /// The first few of those windows that show no object.
  std::vector<Index> first_background(const Pyramid& pyramid, const Scene& scene, Indices order,
                                      Index count) const {
    std::vector<Index> chosen;
    for (const Index window : order) {
      const auto is_shown = [&](const Object& object) {
        return overlap(pyramid.box(window), frame_of(object.box)) >= background_overlap;
      };
      if (std::ranges::none_of(scene.objects, is_shown)) chosen.push_back(window);
      if (std::ssize(chosen) == count) break;
    }
    return chosen;
  }

  Windows pick_first(const Scene& scene, Index views, Index others, Random random) const {
    const Pyramid pyramid{fit_.scan, scene.image};
    const std::vector<Index> order = random_indices(pyramid.windows().size(), Shape::max_size, random);
    std::vector<Box> boxes(order.size());
    std::ranges::transform(order, boxes.begin(), [&](Index window) { return pyramid.box(window); });
    std::vector<Index> chosen;
    Windows result;
    for (const Object& object : scene.objects) {
      const auto shared = [frame = frame_of(object.box)](const Box& box) { return overlap(box, frame); };
      const double enough = std::clamp(shared(std::ranges::max(boxes, {}, shared)), 1e-9, object_overlap);
      for (Index i = 0, left = views; i < std::ssize(order) && left > 0; ++i) {
        if (shared(boxes[i]) < enough) continue;
        chosen.push_back(order[i]);
        result.labels.push_back(object.label);
        result.changes.append_range(pyramid.change(order[i], object.box));
        --left;
      }
    }
    chosen.append_range(first_background(pyramid, scene, order, others));
    result.labels.resize(chosen.size(), background());
    result.rows = pyramid.windows().gather(chosen);
    return result;
  }

  Windows pick_hardest(const Scene& scene, const TrainedModel& model, Index count) const {
    const Pyramid pyramid{fit_.scan, scene.image};
    const std::vector<Object> guesses = guesses_of(model, pyramid.windows());
    std::vector<Index> order = first_indices(std::ssize(guesses));
    std::ranges::stable_sort(order, std::greater{}, [&](Index window) { return guesses[window].probability; });
    order = first_background(pyramid, scene, order, count);
    return {{pyramid.windows().gather(order), std::vector<Index>(order.size(), background())}};
  }

  Affine solve_changes(const TrainedModel& model, const Dataset& windows,
                       const std::vector<Windows>& picked) const {
    std::vector<Index> rows = first_indices(windows.size());
    std::erase_if(rows, [&](Index row) { return windows.labels[row] == background(); });
    std::vector<double> changes;
    for (const Windows& part : picked) changes.append_range(part.changes);
    Context context = fit_.context;
    context.precision = Precision::float32;  // a box needs three digits at most
    const Problem problem{features_of(model, windows.samples.subset(rows)).computed_in<float>(),
                          Source::borrow(Batch<const double>{changes.data(), std::ssize(rows), {4}})};
    return fit_ridge(problem, {}, context).head;
  }

  ScanFit fit_;
  std::vector<std::string> classes_;
};

}  // namespace celm::detail
