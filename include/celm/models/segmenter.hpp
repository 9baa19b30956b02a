#pragma once

#include <celm/eval/confusion.hpp>
#include <celm/models/scanner.hpp>

namespace celm {

/// Gives each pixel a class.
class Segmenter : public ScanningModel<Segmenter, Task::segmentation> {
 public:
  using ScanningModel::ScanningModel;
  Segmenter() : Segmenter(Scanner::for_photographs()) {}

  /// Learns from the scenes' masks. The report's samples are cells.
  FitReport fit(const Scenes& scenes, const FitOptions& options = {});

  const std::vector<std::string>& classes() const { return model().classes; }

  /// Height x width x classes, at the size at which the model works on that image.
  Tensor<float> scores(const Tensor<float>& image) const;

  /// At the image's own size.
  Mask segment(const Tensor<float>& image) const;
};

/// Counts the labelled pixels. Both masks are of the same classes.
Confusion compare(const Mask& predicted, const Mask& truth, Index classes);

/// The same for all scenes, at their own sizes. Classes are matched by name, and those that the model lacks come
/// last.
Confusion evaluate(const Segmenter& model, const Scenes& scenes);

}  // namespace celm
