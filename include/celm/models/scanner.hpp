#pragma once

#include <celm/data/scenes.hpp>
#include <celm/models/head.hpp>
#include <celm/models/training.hpp>

namespace celm {

/// What a segmenter or a detector is made from.
struct Scanner {
  Scan scan{};
  Architecture cells = Head{};  ///< the classifier of each cell's window
  Index size =
      0;  ///< in segmentation, larger images shrink to the area of a square of this side; 0 keeps all as they are
  Index rows = 60'000;  ///< most cells to learn from

  /// For the objects in photographs: gradients and brightness at several scales around cells of 4x4 pixels, and
  /// their place. With `superpixels`, about that many SLIC regions are labelled in place of the cells.
  static Scanner for_photographs(Index superpixels = 0);

  /// For hyperspectral cubes of that many bands: each pixel's principal components, and their means in windows of
  /// several sizes, up to `widest`. Wide ones suit labels from all over the scene, and narrow ones new ground.
  static Scanner for_spectra(Index bands, Index widest = 39);

  /// For detection: gradient directions in a window of 7x7 cells.
  static Scanner for_objects();
};

/// How the class `Derived`, which is for one of those tasks, is made, saved and loaded. Its const members may be
/// called from any number of threads at once.
template <class Derived, Task Kind>
class ScanningModel {
 public:
  explicit ScanningModel(Scanner scanner) : scanner_(std::move(scanner)) {}

  explicit ScanningModel(TrainedModel trained) : model_(std::move(trained)) {
    model_->require_task(Kind);
    scanner_ = {model_->scan.value(), model_->layers,
                std::lround(std::sqrt(model_->scan->height * model_->scan->width))};
  }

  static Derived load(const std::filesystem::path& path, const Registry& registry = builtin_registry()) {
    return Derived{TrainedModel::load(path, registry)};
  }

  void save(const std::filesystem::path& path) const { model().save(path); }

  const TrainedModel& model() const {
    if (!model_) throw Error("the model has not been fitted");
    return *model_;
  }

 protected:
  FitReport adopt(Training training) {
    model_ = std::move(training.model);
    return std::move(training.report);
  }

  Scanner scanner_;

 private:
  std::optional<TrainedModel> model_;
};

}  // namespace celm
