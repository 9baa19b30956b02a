#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <celm/layers/sequential.hpp>
#include <celm/models/scan.hpp>
#include <celm/models/training_state.hpp>
#include <celm/solvers/affine.hpp>

namespace celm {

enum class Task { classification, regression, multi_label, segmentation, detection };

constexpr auto names_of(Task) {
  return std::to_array<std::string_view>(
      {"classification", "regression", "multi-label", "segmentation", "detection"});
}

inline bool scans_images(Task task) { return task == Task::segmentation || task == Task::detection; }

/// All that prediction needs, and what a model file holds. docs/files.md gives the file's layout.
struct TrainedModel {
  /// The format version that this library writes. It reads this one and all earlier ones.
  static constexpr int format_version = 2;

  std::string architecture{};  ///< the named model that it came from, or "custom"
  Shape input{};
  std::vector<std::string> classes{};  ///< or the names of the targets

  Layer layers = Sequential{};
  Affine head{};
  double lambda = 0;
  double sharpness = 8;  ///< of the softmax; this value, typical of calibrated fits, stands in where there was none
  std::vector<double> top_scores{};  ///< of held-out samples, in rising order; empty if none were held out
  std::optional<TrainingState> state{};
  Task task = Task::classification;
  std::vector<std::string> columns{};  ///< as in `Dataset`
  /// In segmentation and detection. All the above is then the classifier of its cells.
  std::optional<Scan> scan{};

  void require_task(Task wanted) const {
    if (task != wanted) throw Error("the model is for ", name_of(task), ", not for ", name_of(wanted));
  }

  /// The size of its file, without the training state.
  Index bytes() const;

  /// Replaces the file in one step, so that a failure leaves the old one whole.
  void save(const std::filesystem::path& path) const;

  /// Checks the checksum, and that the layers and weights fit together. Errors name the file.
  static TrainedModel load(const std::filesystem::path& path, const Registry& registry = builtin_registry());

  /// The same from a file's bytes, which are not needed afterwards.
  static TrainedModel from_bytes(std::span<const std::byte> bytes, const Registry& registry = builtin_registry());
};

/// Throws now if `save` could not write there later.
void require_writable(const std::filesystem::path& path);

}  // namespace celm
