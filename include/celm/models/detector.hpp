#pragma once

#include <celm/eval/boxes.hpp>
#include <celm/models/scanner.hpp>

namespace celm {

struct DetectOptions {
  double least_probability = 0.5;
  double most_overlap = 0.3;  ///< see `suppress_overlaps`
};

/// Finds objects, at the sizes that it was trained on, by scoring every window of an image pyramid.
class Detector : public ScanningModel<Detector, Task::detection> {
 public:
  using ScanningModel::ScanningModel;
  Detector() : Detector(Scanner::for_objects()) {}

  /// Learns from the scenes' objects. All else in them counts as background. The report's samples are windows.
  FitReport fit(const Scenes& scenes, const FitOptions& options = {});

  /// The model's own last class is the background.
  std::vector<std::string> classes() const { return {model().classes.begin(), model().classes.end() - 1}; }

  /// The most probable first.
  std::vector<Object> detect(const Tensor<float>& image, const DetectOptions& options = {}) const;
};

/// At an overlap of one half. Classes are matched by name, and those that the model lacks come last.
Detections evaluate(const Detector& model, const Scenes& scenes);

}  // namespace celm
