#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <celm/core/shape.hpp>

namespace celm {
class Architecture;
struct Dataset;
struct FitOptions;
struct Splits;
}  // namespace celm

namespace celm::cli {

/// The command line. Each subcommand fills in those that it has.
struct Arguments {
  std::string model_file;
  std::string data;
  std::vector<std::string> pictures;
  std::string output;

  std::optional<std::string> model;
  std::vector<std::string> settings;
  std::string lambda = "auto";
  std::string solver = "auto";
  std::string precision = "auto";
  std::uint64_t seed = 0;
  std::optional<Index> folds;
  Index max_size = 0;
  bool keeps_state = false;
  bool drops_state = false;

  std::optional<std::string> test;
  std::optional<Index> limit;
  std::optional<std::string> shape;
  std::vector<std::string> class_weights;
  bool skips_bad = false;

  std::optional<Index> top;
  double reject = 0;
  std::optional<std::string> preview;
  std::optional<std::string> report;
  std::optional<std::string> filters;

  Index memory = 0;
  int threads = 0;
  bool json = false;
};

/// All but the folds, the intercept and the progress.
FitOptions fit_options(const Arguments& arguments);

/// Applies `--set`: the intercept belongs to the fit, and all else to the model.
Architecture choose_architecture(const Arguments& arguments, FitOptions& options);

std::optional<Shape> parse_shape(const std::optional<std::string>& text);

/// The training part, limited and weighted, and the test part. `shape` is what the samples should be, if that is
/// known.
Splits load_training_data(const Arguments& arguments, const std::optional<Shape>& shape);

/// The part of `path` that is scored. Throws unless its samples have that shape.
Dataset load_scored_data(const std::string& path, const Arguments& arguments, const Shape& shape);

/// Throws now if a result could not be written there later, or would replace one of the command's inputs.
void require_output(const std::optional<std::string>& path, const std::vector<std::string>& inputs);

}  // namespace celm::cli
