#include <charconv>
#include <iostream>

#include <celm/data/readers.hpp>
#include <celm/data/sampling.hpp>
#include <celm/models/architecture_file.hpp>
#include <celm/models/classifier.hpp>

#include "cli/commands.hpp"
#include "cli/output.hpp"

namespace celm::cli {
namespace {

std::optional<double> parse_lambda(const std::string& text) {
  if (text == "auto") return std::nullopt;
  double lambda = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), lambda);
  if (error != std::errc{} || end != text.data() + text.size())
    throw UsageError("--lambda is '", text, "', not a number or auto");
  RidgeOptions{lambda}.validate();
  return lambda;
}

/// Applies `--set`: the intercept belongs to the fit, and all else to the model.
Architecture choose_architecture(const TrainArguments& arguments, FitOptions& options) {
  Record model{.type = arguments.model};
  Record fit{.type = "--set"};
  for (const std::string& setting : arguments.settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) throw UsageError("--set takes KEY=VALUE, not '", setting, "'");
    const std::string key = setting.substr(0, equals);
    (key == "intercept" ? fit : model).settings.push_back({key, setting.substr(equals + 1)});
  }
  Fields{fit, builtin_registry()}.option("intercept", options.intercept, "");

  if (!arguments.model.ends_with(".json")) return builtin_registry().restore<Architecture>(model);
  if (!model.settings.empty())
    throw UsageError("--set ", model.settings.front().name, " is for named models: edit ", arguments.model,
                     " instead");
  return read_architecture(arguments.model);
}

Splits load(const TrainArguments& arguments) {
  Splits data = load_dataset(arguments.data);
  if (data.train.empty()) throw Error(arguments.data, ": it has a test part but no training part");
  if (arguments.test) {
    data.test = load_test_part(*arguments.test);
    if (data.test.shape() != data.train.shape()) {
      throw Error(*arguments.test, ": its samples are ", data.test.shape(), ", but the training samples are ",
                  data.train.shape());
    }
  }
  if (const auto limit = arguments.limit) {
    if (*limit < std::ssize(data.train.classes))
      throw UsageError("--limit is ", *limit, ", but there are ", data.train.classes.size(), " classes");
    data.train = stratified_sample(data.train, *limit, arguments.seed);
  }
  return data;
}

FitReport fit_with_progress(Classifier& classifier, const Dataset& data, FitOptions options) {
  const ProgressBar bar;
  options.progress = [&](std::string_view stage, double done) { bar.show(stage, done); };
  return classifier.fit(data, options);
}

}  // namespace

void train(const TrainArguments& arguments, bool json) {
  FitOptions options{.lambda = parse_lambda(arguments.lambda),
                     .solver = parse_name<Solver>(arguments.solver, "--solver"),
                     .precision = parse_name<Precision>(arguments.precision, "--precision"),
                     .seed = arguments.seed,
                     .memory = arguments.memory};
  Classifier classifier{choose_architecture(arguments, options)};
  require_writable(arguments.output);
  const Splits data = load(arguments);
  const FitReport report = fit_with_progress(classifier, data.train, options);
  classifier.save(arguments.output);

  const Stopwatch stopwatch;
  const std::optional<Evaluation> evaluation =
      data.test.empty() ? std::nullopt : std::optional{evaluate(classifier, data.test)};
  const double test_seconds = stopwatch.seconds();
  if (!json) {
    std::cout << report << "saved " << arguments.output << '\n';
    if (evaluation) std::cout << "test " << *evaluation;
    return;
  }
  for (const std::string& note : report.notes) std::cerr << "celm: " << note << '\n';
  if (evaluation) warn_of_unknown_classes(*evaluation);
  print_json({{"accuracy", evaluation ? Json(evaluation->accuracy()) : Json()},
              {"samples", report.samples},
              {"test_samples", data.test.size()},
              {"classes", classifier.classes()},
              {"model", classifier.model().architecture},
              {"features", report.features},
              {"lambda", report.lambda},
              {"validation_accuracy", report.validation ? Json(report.validation->accuracy) : Json()},
              {"precision", name_of(report.precision)},
              {"solver", name_of(report.solver)},
              {"form", report.is_dual ? "dual" : "primal"},
              {"train_seconds", report.seconds},
              {"test_seconds", test_seconds},
              {"threads", report.threads},
              {"isa", name_of(report.isa)},
              {"notes", report.notes}});
}

}  // namespace celm::cli
