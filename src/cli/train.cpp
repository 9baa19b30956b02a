// The subcommands that fit a model.

#include <iostream>

#include <celm/data/pictures.hpp>
#include <celm/models/classifier.hpp>
#include <celm/models/report.hpp>

#include "cli/commands.hpp"
#include "cli/output.hpp"

namespace celm::cli {
namespace {

Json estimate_json(const Estimate& estimate) {
  Json suspects = Json::array();
  for (const Suspect& one :
       std::span{estimate.suspects}.first(std::min<std::size_t>(estimate.suspects.size(), 1000))) {
    suspects.push_back({{"path", one.name},
                        {"label", one.label},
                        {"likelier_label", one.likelier_label},
                        {"probability", one.probability}});
  }
  return {{"accuracy", estimate.accuracy}, {"low", estimate.low},         {"high", estimate.high},
          {"folds", estimate.folds},       {"samples", estimate.samples}, {"groups", estimate.groups},
          {"seconds", estimate.seconds},   {"suspects", suspects}};
}

void print_results(const Classifier& classifier, const FitReport& report, const Dataset& test,
                   const std::string& saved, bool json) {
  const Stopwatch stopwatch;
  const std::optional<Evaluation> evaluation =
      test.empty() ? std::nullopt : std::optional{evaluate(classifier, test)};
  const double test_seconds = stopwatch.seconds();
  if (!json) {
    std::cout << report << "saved " << saved << '\n';
    if (evaluation) std::cout << "test " << *evaluation;
    return;
  }
  for (const std::string& note : report.notes) warn(note);
  if (evaluation) warn_of_unknown_classes(*evaluation);
  print_json({{"accuracy", evaluation ? Json(evaluation->accuracy()) : Json()},
              {"samples", report.samples},
              {"test_samples", test.size()},
              {"classes", classifier.classes()},
              {"model", classifier.model().architecture},
              {"input", classifier.model().input.axes()},
              {"features", report.features},
              {"lambda", report.lambda},
              {"validation_accuracy", report.validation ? Json(report.validation->accuracy) : Json()},
              {"estimate", report.estimate ? estimate_json(*report.estimate) : Json()},
              {"precision", name_of(report.precision)},
              {"solver", name_of(report.solver)},
              {"form", report.is_dual ? "dual" : "primal"},
              {"train_seconds", report.seconds},
              {"test_seconds", test_seconds},
              {"threads", report.threads},
              {"isa", name_of(report.isa)},
              {"notes", report.notes}});
}

template <class Fit>
FitReport with_progress(FitOptions options, const Fit& fit) {
  const ProgressBar bar;
  options.progress = bar.callback();
  return fit(options);
}

/// Large sets gain little from the last third of their samples, and would wait long for five more fits.
Index usual_folds(const Splits& data) {
  if (!data.test.empty()) return 0;
  return data.train.size() <= 5000 ? 5 : 3;
}

}  // namespace

void train(const Arguments& arguments) {
  FitOptions options = fit_options(arguments);
  Classifier classifier{choose_architecture(arguments, options)};
  const std::vector<std::string> inputs{arguments.data, arguments.test.value_or(""),
                                        arguments.preview.value_or("")};
  require_output(arguments.output, inputs);
  require_output(arguments.preview, {inputs[0], inputs[1]});
  const Splits data = load_training_data(arguments, parse_shape(arguments.shape));
  if (arguments.preview) require_image(data.train.shape(), "--preview");

  options.folds = arguments.folds.value_or(usual_folds(data));
  const FitReport report =
      with_progress(options, [&](const FitOptions& all) { return classifier.fit(data.train, all); });
  classifier.save(arguments.output);
  if (arguments.preview) write_png(*arguments.preview, draw_inputs(classifier.model(), data.train));
  print_results(classifier, report, data.test, arguments.output, arguments.json);
}

void update(const Arguments& arguments) {
  if (arguments.data.empty() && !arguments.drops_state) throw UsageError("update needs DATA, or --drop-state");
  const FitOptions options = fit_options(arguments);
  const std::string output = arguments.output.empty() ? arguments.model_file : arguments.output;
  Classifier classifier = Classifier::load(arguments.model_file);
  require_output(output, {arguments.data, arguments.test.value_or("")});
  if (arguments.data.empty()) {
    classifier.forget_state();
    classifier.save(output);
    if (arguments.json) print_json({{"classes", classifier.classes()}});
    return;
  }
  if (!classifier.model().state)
    throw Error(arguments.model_file, ": it has no training state; train it with --keep-state");

  const Splits data = load_training_data(arguments, classifier.model().input);
  const FitReport report =
      with_progress(options, [&](const FitOptions& all) { return classifier.partial_fit(data.train, all); });
  if (arguments.drops_state) classifier.forget_state();
  classifier.save(output);
  print_results(classifier, report, data.test, output, arguments.json);
}

}  // namespace celm::cli
