// Turns the command line's text into the library's options and data.

#include <charconv>

#include <celm/data/class_weights.hpp>
#include <celm/data/readers.hpp>
#include <celm/data/sampling.hpp>
#include <celm/layers/backbone.hpp>
#include <celm/models/architecture.hpp>
#include <celm/models/architecture_file.hpp>
#include <celm/models/model.hpp>
#include <celm/models/trained_model.hpp>

#include "cli/arguments.hpp"
#include "cli/output.hpp"

namespace celm::cli {
namespace {

template <class Number>
Number parse_number(std::string_view text, std::string_view complaint) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) throw UsageError(complaint);
  return number;
}

/// At the last '=', as a class's name may hold one.
std::pair<std::string, std::string> split_setting(const std::string& text, std::string_view usage) {
  const std::size_t equals = text.rfind('=');
  if (equals == std::string::npos) throw UsageError(usage, ", not '", text, "'");
  return {text.substr(0, equals), text.substr(equals + 1)};
}

Dataset weighted(Dataset data, const std::vector<std::string>& class_weights) {
  for (const std::string& given : class_weights) {
    if (given == "balanced") {
      data = balance_classes(data);
    } else {
      const auto [name, value] = split_setting(given, "--class-weight takes CLASS=WEIGHT or balanced");
      data = weigh_classes(
          data, {{name, parse_number<double>(value, concat("--class-weight: '", value, "' is not a number"))}});
    }
  }
  return data;
}

Registry registry_for(const Arguments& arguments) {
  return arguments.backbone ? with_backbone(*arguments.backbone) : builtin_registry();
}

void require_samples(Task task) {
  if (scans_images(task))
    throw UsageError(
        name_of(task),
        " works on whole scenes, which the command does not read: use the library, as its example does");
}

ReadOptions read_options(const Arguments& arguments, const Expected& expected, const ProgressBar& bar) {
  return {expected.shape,
          arguments.skips_bad,
          arguments.memory,
          bar.callback(),
          [&bar](const std::string& note) {
            bar.wipe();
            warn(note);
          },
          expected.targets,
          true,
          expected.columns,
          expected.largest};
}

}  // namespace

FitOptions fit_options(const Arguments& arguments) {
  FitOptions options{
      .solver = parse_name<Solver>(arguments.solver.value_or(arguments.prune ? "op-elm" : "auto"), "--solver"),
      .precision = parse_name<Precision>(arguments.precision, "--precision"),
      .seed = arguments.seed,
      .max_bytes = arguments.max_size,
      .keeps_state = arguments.keeps_state,
      .quantises = arguments.quantises,
      .checkpoint = arguments.checkpoint,
      .checkpoint_seconds = arguments.checkpoint_seconds};
  if (arguments.lambda != "auto")
    options.lambda = parse_number<double>(arguments.lambda,
                                          concat("--lambda is '", arguments.lambda, "', not a number or auto"));
  RidgeOptions{options.lambda}.validate();
  return options;
}

Architecture choose_architecture(const Arguments& arguments, FitOptions& options) {
  Record model{.type = arguments.model.value_or(arguments.backbone ? "pretrained" : "auto")};
  Record fit{.type = "--set"};
  Record tuning{.type = "solver"};
  if (arguments.prune) tuning.settings.push_back({"prune", *arguments.prune});
  for (const std::string& setting : arguments.settings) {
    const auto [key, value] = split_setting(setting, "--set takes KEY=VALUE");
    if (constexpr std::string_view prefix = "solver."; key.starts_with(prefix)) {
      tuning.settings.push_back({key.substr(prefix.size()), value});
    } else {
      (key == "intercept" ? fit : model).settings.push_back({key, value});
    }
  }
  options.tuning = from_record<Tuning>(tuning, builtin_registry());
  Fields{fit, builtin_registry()}.option("intercept", options.intercept, "");
  if (model.type.find_first_of("./") == std::string::npos) {
    if (arguments.backbone && model.type != "pretrained")
      throw UsageError(
          "--backbone goes with the model pretrained, whose head=kernel, elm or linear says what follows it");
    if (arguments.backbone) model.settings.push_back({"file", *arguments.backbone});
    return builtin_registry().restore<Architecture>(model);
  }
  if (!model.settings.empty())
    throw UsageError("--set ", model.settings.front().name, " is for named models: edit ", model.type, " instead");
  return read_architecture(model.type, registry_for(arguments).beside(model.type));
}

Model load_model(const std::string& path, const Arguments& arguments) {
  const Registry registry = registry_for(arguments).beside(path);
  return Model{TrainedModel::load(path, registry), registry};
}

std::optional<Shape> parse_shape(const std::optional<std::string>& text) {
  if (!text) return std::nullopt;
  const std::string complaint =
      concat("--shape is '", *text, "', not HEIGHTxWIDTH, HEIGHTxWIDTHxCHANNELS or a number of values");
  std::vector<Index> axes;
  for (std::size_t first = 0, end = 0; end != std::string::npos; first = end + 1) {
    end = text->find('x', first);
    axes.push_back(parse_number<int>(std::string_view{*text}.substr(first, end - first), complaint));
  }
  if (axes.size() > 3 || std::ranges::min(axes) < 1) throw UsageError(complaint);
  return Shape{axes};
}

Expected expected_by(const Arguments& arguments, const Architecture& architecture) {
  require_samples(parse_name<Task>(arguments.task, "--task"));
  const bool has_classes = parse_name<Task>(arguments.task, "--task") == Task::classification;
  if (has_classes && !arguments.targets.empty())
    throw UsageError("--target goes with --task regression or multi-label");
  return {parse_shape(arguments.shape),
          has_classes ? std::nullopt : std::optional{arguments.targets},
          {},
          architecture.picture_size()};
}

Expected expected_by(const TrainedModel& model) {
  require_samples(model.task);
  return {model.input, model.task == Task::classification ? std::nullopt : std::optional{model.classes},
          model.columns};
}

Splits load_share(const Arguments& arguments, const Expected& expected, const Team& team) {
  const ProgressBar bar;
  ReadOptions options = read_options(arguments, expected, bar);
  options.team = team;
  Splits data = load_dataset(arguments.data, options);
  if (team.rank() > 0) return data;
  if (data.train.empty())
    throw Error(arguments.data, team.size() > 1 ? ": it has fewer training samples than there are ranks"
                                                : ": it has a test part but no training part");
  if (arguments.test)
    data.test =
        load_scored_data(*arguments.test, arguments,
                         {data.train.shape(), expected.targets ? std::optional{data.train.classes} : std::nullopt,
                          data.train.columns});
  return data;
}

Dataset limited_and_weighted(Dataset train, const Arguments& arguments) {
  if (const auto limit = arguments.limit) {
    if (!train.has_targets() && *limit < std::ssize(train.classes))
      throw UsageError("--limit is ", *limit, ", but there are ", train.classes.size(), " classes");
    train = stratified_sample(train, *limit, arguments.seed);
  }
  return weighted(train, arguments.class_weights);
}

Splits load_training_data(const Arguments& arguments, const Expected& expected) {
  const Splits data = load_share(arguments, expected, {});
  return {limited_and_weighted(data.train, arguments), data.test};
}

Dataset load_scored_data(const std::string& path, const Arguments& arguments, const Expected& expected) {
  Dataset data = load_test_part(path, read_options(arguments, expected, ProgressBar{}));
  if (data.shape() != expected.shape)
    throw Error(path, ": its samples are ", data.shape(), ", but the model takes ", *expected.shape);
  return data;
}

Dataset load_inputs(const std::vector<std::string>& paths, const Arguments& arguments, const Expected& expected) {
  return load_samples({paths.begin(), paths.end()}, read_options(arguments, expected, ProgressBar{}));
}

Index memory_for_fit(const Arguments& arguments) {
  release_free_memory();
  return arguments.memory - std::min(resident_memory(), arguments.memory / 3);
}

void require_output(const std::optional<std::string>& path, const std::vector<std::string>& inputs) {
  if (!path) return;
  for (const std::string& input : inputs) {
    std::error_code missing;
    if (*path == input || std::filesystem::equivalent(*path, input, missing))
      throw UsageError(*path, " is named twice: writing it would replace the other");
  }
  require_writable(*path);
}

}  // namespace celm::cli
