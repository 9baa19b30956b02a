#include <mutex>

#include <celm/models/detection_plan.hpp>
#include <celm/models/detector.hpp>
#include <celm/models/segmentation_plan.hpp>
#include <celm/models/segmenter.hpp>

namespace celm {

FitReport Segmenter::fit(const Scenes& scenes, const FitOptions& options) {
  return adopt(detail::train_segmenter(scanner_, scenes, options));
}

Tensor<float> Segmenter::scores(const Tensor<float>& image) const {
  const Scan& scan = *model().scan;
  const Tensor<float> coarse = detail::Division{scan, image}.scores(model());
  const Shape shape = scan.finish.output_shape(coarse.shape().item());
  if (shape.rank() != 3 || shape.channels() != std::ssize(classes()))
    throw Error("the model gives ", shape, " scores for ", classes().size(), " classes");
  return Layer{scan.finish}.applied(coarse.batch()).reshaped(shape);
}

Mask Segmenter::segment(const Tensor<float>& image) const {
  const Tensor<float> small = scores(image);
  Mask mask(image.rows(), image.shape().width());
  const Index count = small.shape().channels();
  const Tensor<float> all = conform(small.values(), small.shape(), {mask.rows(), mask.cols(), count});
  for (Index pixel = 0; pixel < mask.size(); ++pixel)
    mask[pixel] =
        static_cast<std::int16_t>(best_of(std::span{&all[pixel * count], static_cast<std::size_t>(count)}));
  return mask;
}

Confusion compare(const Mask& predicted, const Mask& truth, Index classes) {
  if (predicted.shape() != truth.shape())
    throw Error("a mask of ", predicted.shape(), " cannot be compared with one of ", truth.shape());
  Confusion result{Tensor<Index>(classes, classes)};
  for (Index pixel = 0, pixels = truth.size(); pixel < pixels; ++pixel) {
    if (truth[pixel] == unlabelled) continue;
    if (std::min(truth[pixel], predicted[pixel]) < 0 || std::max(truth[pixel], predicted[pixel]) >= classes)
      throw Error("pixel ", pixel, " has the labels ", truth[pixel], " and ", predicted[pixel], ", but there are ",
                  classes, " classes");
    ++result.counts[truth[pixel] * classes + predicted[pixel]];
  }
  return result;
}

Confusion evaluate(const Segmenter& model, const Scenes& scenes) {
  if (scenes.size == 0 || scenes.classes.empty()) throw Error("there are no scenes to evaluate");
  const std::vector<Index> places = detail::places_among(model.classes(), scenes.classes);
  const Index classes = std::max(std::ranges::max(places) + 1, std::ssize(model.classes()));
  Confusion total{Tensor<Index>(classes, classes)};
  std::mutex adding;
  parallel_for(scenes.size, [&](Index i) {
    Scene scene = scenes.at(i);
    for (std::int16_t& label : scene.mask.values())
      label = label == unlabelled ? label : static_cast<std::int16_t>(places[label]);
    const Confusion one = compare(model.segment(scene.image), scene.mask, classes);
    const std::scoped_lock lock{adding};
    map(total.counts) += map(one.counts);
  });
  return total;
}

FitReport Detector::fit(const Scenes& scenes, const FitOptions& options) {
  return adopt(detail::DetectorFit{scanner_, scenes, options}.run());
}

std::vector<Object> Detector::detect(const Tensor<float>& image, const DetectOptions& options) const {
  const detail::Pyramid pyramid{*model().scan, image};
  const std::vector<Object> guesses = detail::guesses_of(model(), pyramid.windows());
  std::vector<Index> likely = first_indices(std::ssize(guesses));
  std::erase_if(likely, [&](Index window) { return guesses[window].probability < options.least_probability; });
  const Tensor<float> changes =
      detail::features_of(model(), pyramid.windows()).through(model().scan->finish).gather(likely);
  if (changes.cols() != 4) throw Error("the model gives ", changes.cols(), " numbers to correct a box");
  std::vector<Object> found = pick(guesses, likely);
  for (Index i = 0; i < changes.rows(); ++i)
    found[i].box = pyramid.box(likely[i], {changes(i, 0), changes(i, 1), changes(i, 2), changes(i, 3)});
  return suppress_overlaps(std::move(found), options.most_overlap);
}

Detections evaluate(const Detector& model, const Scenes& scenes) {
  if (scenes.size == 0) throw Error("there are no scenes to evaluate");
  const std::vector<Index> places = detail::places_among(model.classes(), scenes.classes);
  std::vector<std::pair<std::vector<Object>, std::vector<Object>>> results(scenes.size);
  parallel_for(scenes.size, [&](Index i) {
    Scene scene = scenes.at(i);
    for (Object& object : scene.objects) object.label = places[object.label];
    results[i] = {model.detect(scene.image, {.least_probability = 0.05}), scene.objects};
  });
  Detections total;
  for (const auto& [found, truth] : results) total.add(found, truth);
  return total;
}

}  // namespace celm
