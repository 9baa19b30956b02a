#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <celm/core/shape.hpp>

namespace celm {
class Architecture;
class Model;
struct Dataset;
struct FitOptions;
class Team;
struct Splits;
struct TrainedModel;
}  // namespace celm

namespace celm::cli {

/// The command line. Each subcommand fills in those that it has.
struct Arguments {
  std::string model_file;
  std::string data;
  std::vector<std::string> inputs;
  std::string output;

  std::optional<std::string> model;
  std::optional<std::string> backbone;
  std::string checkpoint;
  double checkpoint_seconds = 60;
  std::vector<std::string> settings;
  std::string lambda = "auto";
  std::string task = "classification";
  std::vector<std::string> targets;
  std::optional<std::string> solver;
  std::optional<double> prune;
  bool quantises = false;
  std::string precision = "auto";
  std::uint64_t seed = 0;
  std::optional<Index> folds;
  Index max_size = 0;
  bool keeps_state = false;
  bool drops_state = false;
  bool removes = false;
  std::optional<std::string> merged;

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
  std::optional<std::string> part;

  Index memory = 0;
  int threads = 0;
  bool json = false;
};

/// All but the folds, what `--set` gives, the memory and the progress.
FitOptions fit_options(const Arguments& arguments);

/// Applies `--set`: the intercept and `solver.` settings belong to the fit, and all else to the model.
Architecture choose_architecture(const Arguments& arguments, FitOptions& options);

/// With the backbone that `--backbone` names, if it has one.
Model load_model(const std::string& path, const Arguments& arguments);

std::optional<Shape> parse_shape(const std::optional<std::string>& text);

/// What samples and answers are to be read as, where that is known.
struct Expected {
  std::optional<Shape> shape;
  std::optional<std::vector<std::string>> targets;
  std::vector<std::string> columns{};
  std::optional<Shape> largest{};
};
Expected expected_by(const Arguments& arguments, const Architecture& architecture);
Expected expected_by(const TrainedModel& model);

/// This rank's share of the training part, and for rank 0 the test part.
Splits load_share(const Arguments& arguments, const Expected& expected, const Team& team);

/// After `--limit` and `--class-weight`.
Dataset limited_and_weighted(Dataset train, const Arguments& arguments);

/// Both of those, for one process.
Splits load_training_data(const Arguments& arguments, const Expected& expected);

/// The part of `path` that is scored. Throws unless its samples have the shape.
Dataset load_scored_data(const std::string& path, const Arguments& arguments, const Expected& expected);

/// The samples to predict.
Dataset load_inputs(const std::vector<std::string>& paths, const Arguments& arguments, const Expected& expected);

/// What `--memory` leaves for a fit, beside the data that has been read. That counts for at most a third of it.
Index memory_for_fit(const Arguments& arguments);

/// Throws now if a result could not be written there later, or would replace one of the command's inputs.
void require_output(const std::optional<std::string>& path, const std::vector<std::string>& inputs);

}  // namespace celm::cli
