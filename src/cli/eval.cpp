#include <iostream>

#include <celm/data/pictures.hpp>
#include <celm/models/report.hpp>

#include "cli/commands.hpp"
#include "cli/scores.hpp"

namespace celm::cli {
namespace {

Json class_figures(const Evaluation& evaluation, Index top) {
  Json confusion = Json::array();
  for (Index row = 0; row < evaluation.confusion().rows(); ++row)
    confusion.push_back(evaluation.confusion().view().row(row));
  Json per_class = Json::array();
  for (const ClassFigures& one : evaluation.per_class()) {
    per_class.push_back({{"class", one.name},
                         {"samples", one.samples},
                         {"precision", or_null(one.precision)},
                         {"recall", or_null(one.recall)}});
  }
  return {{"balanced_accuracy", evaluation.balanced_accuracy()},
          {"kappa", evaluation.kappa()},
          {"top_k", top},
          {"top_k_accuracy", evaluation.top_k_accuracy(top)},
          {"calibration_error", evaluation.calibration_error()},
          {"unknown_classes", evaluation.unknown_classes()},
          {"per_class", per_class},
          {"confusion", confusion}};
}

}  // namespace

void eval(const Arguments& arguments) {
  const TrainedModel model = load_model(arguments.model_file, arguments).model();
  if (model.task != Task::classification && (arguments.report || arguments.top))
    throw UsageError("--report and --top are for classification");
  for (const auto& output : {arguments.report, arguments.preview})
    require_output(output, {arguments.model_file, arguments.data});
  const Dataset data = load_scored_data(arguments.data, arguments, expected_by(model));
  const Stopwatch stopwatch;
  Scores scores = score(model, data);
  const double seconds = stopwatch.seconds();
  if (arguments.report) write_report(*arguments.report, model, data, *scores.evaluation);
  if (arguments.preview) write_png(*arguments.preview, draw_inputs(model, data));

  const Index top = arguments.top.value_or(5);
  if (!arguments.json) {
    std::cout << scores.text;
    if (arguments.top)
      std::cout << "top-" << top << ' ' << format_percent(scores.evaluation->top_k_accuracy(top)) << '\n';
    return;
  }
  scores.json.update({{"samples", data.size()}, {"classes", model.classes}, {"test_seconds", seconds}});
  if (scores.evaluation) {
    warn_of_unknown_classes(*scores.evaluation);
    scores.json.update(class_figures(*scores.evaluation, top));
  }
  print_json(scores.json);
}

}  // namespace celm::cli
