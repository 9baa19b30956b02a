#pragma once

// How a segmenter learns and scores. Only src/models/ includes this.

#include <celm/core/eigen.hpp>
#include <celm/data/superpixels.hpp>
#include <celm/layers/upsample.hpp>
#include <celm/models/scanning.hpp>
#include <celm/solvers/ridge.hpp>

namespace celm::detail {

/// An image at its working size, divided into the parts that get a class each: cells, or superpixels.
class Division {
 public:
  Division(const Scan& scan, const Tensor<float>& original) : cell_(scan.cell()) {
    require_image(original.shape(), "segmentation");
    shape_ = scan.height > 0 ? Shape{scan.height, scan.width, scan.channels}
                             : in_whole_cells(scan, static_cast<double>(original.rows()),
                                              static_cast<double>(original.shape().width()));
    const Tensor<float> image = conform(original.values(), original.shape(), shape_);
    rows_ = windows_of(maps_of(scan, image), scan.window);
    if (scan.superpixels > 0) pool_over(superpixels(image, scan.superpixels));
  }

  const Shape& shape() const { return shape_; }
  const Source& rows() const { return rows_; }

  /// The class that most of each part's labelled pixels have, by Boyer and Moore's vote.
  std::vector<Index> labels(const Mask& original) const {
    const Mask mask = resized(original, shape_.height(), shape_.width());
    std::vector<Index> winners(rows_.size(), unlabelled);
    std::vector<Index> leads(rows_.size());
    for (Index pixel = 0; pixel < mask.size(); ++pixel) {
      if (mask[pixel] == unlabelled) continue;
      const Index part = regions_.count > 0 ? regions_.of_pixel[pixel] : cell_of(pixel);
      if (leads[part] == 0) winners[part] = mask[pixel];
      leads[part] += winners[part] == mask[pixel] ? 1 : -1;
    }
    return winners;
  }

  /// One image of scores: a pixel for each cell, or each superpixel's scores painted over it.
  Tensor<float> scores(const TrainedModel& model) const {
    Tensor<float> all = scores_of(model, rows_).gather();
    const Index classes = all.cols();
    if (regions_.count > 0)
      return all.pick(regions_.of_pixel).reshaped({1, shape_.height(), shape_.width(), classes});
    return std::move(all).reshaped({1, shape_.height() / cell_, shape_.width() / cell_, classes});
  }

 private:
  Index cell_of(Index pixel) const {
    return pixel / shape_.width() / cell_ * (shape_.width() / cell_) + pixel % shape_.width() / cell_;
  }

  /// Each region's row is the mean of the rows of its pixels' cells.
  void pool_over(Regions regions) {
    const Tensor<float> cells = rows_.gather();
    Tensor<float> means{rows_.shape().times(regions.count)};
    std::vector<float> sizes(regions.count);
    const MatrixView<const float> from = cells;
    const MatrixView<float> to = means.view();
    for (Index pixel = 0; pixel < std::ssize(regions.of_pixel); ++pixel) {
      map(to.row(regions.of_pixel[pixel])) += map(from.row(cell_of(pixel)));
      ++sizes[regions.of_pixel[pixel]];
    }
    for (Index k = 0; k < regions.count; ++k) map(to.row(k)) /= sizes[k];
    rows_ = std::move(means);
    regions_ = std::move(regions);
  }

  Index cell_;
  Shape shape_;
  Source rows_;
  Regions regions_;
};

/// Rows for that layer to be solved from: a class's scores in the window around a cell, and then which pixels of
/// the cell are of that class. Cells with an unlabelled pixel are left out, and so are classes that are out of the
/// question.
inline std::vector<float> upsampling_rows(const Upsample& layer, const Tensor<float>& scores, const Mask& mask) {
  const Shape grid = scores.shape().item();
  const Index classes = grid.channels();
  const Mask truth = resized(mask, layer.factor * grid.height(), layer.factor * grid.width());
  Tensor<float> window(layer.size * layer.size, classes);
  std::vector<std::int16_t> square(layer.factor * layer.factor);
  std::vector<float> rows;
  for (Index cell = 0; cell < grid.height() * grid.width(); ++cell) {
    const auto [y, x] = std::div(cell, grid.width());
    Lattice{layer.factor}.read(truth.data(), {truth.rows(), truth.cols(), 1}, y * layer.factor, x * layer.factor,
                               square.data());
    if (std::ranges::contains(square, unlabelled)) continue;
    Lattice{layer.size}.read(scores.data(), grid, y - layer.size / 2, x - layer.size / 2, window.data());
    for (Index k = 0; k < classes; ++k) {
      if (scores[cell * classes + k] < 0.02 && !std::ranges::contains(square, k)) continue;
      for (Index tap = 0; tap < window.rows(); ++tap) rows.push_back(window[tap * classes + k]);
      for (const Index label : square) rows.push_back(static_cast<float>(label == k));
    }
  }
  return rows;
}

/// The transposed convolution, by ridge on about half a million pixels of scenes of that working shape. If few of
/// them are labelled, each cell's scores just fill its square.
inline Upsample solve_upsampling(ScanFit& fit, const TrainedModel& model, const Shape& shape) {
  Upsample result{fit.scan.cell()};
  const Index inputs = result.size * result.size;
  const Index outputs = result.factor * result.factor;
  const auto rows_of = [&](const Scene& scene, Random /*random*/) {
    return upsampling_rows(result, Division{fit.scan, scene.image}.scores(model), scene.mask);
  };
  const Index count = std::clamp<Index>(500'000 / (shape.height() * shape.width()), 1, 64);
  std::vector<float> all;
  for (const auto& rows : fit.pick_from(random_indices(fit.scenes.size, count, fit.context.random()), 0, rows_of))
    all.append_range(rows);

  const MatrixView<const float> table{all.data(), std::ssize(all) / (inputs + outputs), inputs + outputs};
  if (table.rows < 20 * inputs) {
    Tensor<float> middle(outputs, inputs);
    map(middle).col(inputs / 2) = 1;
    result.weights = std::move(middle);
    return result;
  }
  const Affine kernel = fit_ridge({Tensor<float>::from(table.col_range(0, inputs)),
                                   Tensor<float>::from(table.col_range(inputs, outputs))},
                                  {.lambda = 1})
                            .head;
  result.weights = kernel.weights;
  result.bias = kernel.bias;
  return result;
}

inline Training train_segmenter(const Scanner& scanner, const Scenes& scenes, const FitOptions& options) {
  ScanFit fit{scanner, scenes, options};
  const auto height = static_cast<double>(fit.typical.height());
  const auto width = static_cast<double>(fit.typical.width());
  const double scale =
      scanner.size > 0 ? std::min(static_cast<double>(scanner.size) / std::sqrt(height * width), 1.0) : 1;
  const Shape shape = in_whole_cells(fit.scan, scale * height, scale * width);
  fit.scan.height = scanner.size > 0 ? shape.height() : 0;
  fit.scan.width = scanner.size > 0 ? shape.width() : 0;
  fit.fit_maps(shape);

  const Index each = divide_up(scanner.rows, scenes.size);
  const Index cells = shape.height() * shape.width() / (fit.scan.cell() * fit.scan.cell());
  const auto pick_cells = [&](const Scene& scene, Random random) {
    const Division division{fit.scan, scene.image};
    Dataset parts{division.rows(), division.labels(scene.mask), scenes.classes};
    std::vector<Index> labelled = first_indices(parts.size());
    std::erase_if(labelled, [&](Index part) { return parts.labels[part] == unlabelled; });
    parts = parts.subset(labelled);
    parts = parts.subset(stratified_indices(parts, std::max<Index>(each, 2), random));
    return Picked{parts.samples.gather(), parts.labels.to_vector()};
  };
  const std::vector<Picked> picked =
      fit.pick_from(first_indices(scenes.size), scenes.size * std::min(each, cells), pick_cells);
  Training training = fit.classify(fit.joined(picked, scenes.classes));
  if (fit.scan.cell() > 1 && fit.scan.superpixels == 0)
    fit.scan.finish = {solve_upsampling(fit, training.model, shape)};
  return fit.finished(std::move(training), Task::segmentation);
}

}  // namespace celm::detail
