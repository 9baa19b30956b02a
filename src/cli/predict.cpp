// The subcommands that run a saved model on new samples.

#include <iomanip>
#include <iostream>

#include <celm/data/writers.hpp>
#include <celm/models/classifier.hpp>

#include "cli/commands.hpp"
#include "cli/output.hpp"

namespace celm::cli {
namespace {

using Predictions = std::vector<std::pair<std::string, Prediction>>;

Json predictions_json(const Predictions& predictions, bool lists_top) {
  Json results = Json::array();
  for (const auto& [path, one] : predictions) {
    results.push_back(
        {{"path", path}, {"label", one.is_rejected ? Json() : Json(one.label)}, {"probability", one.probability}});
    for (const Guess& guess : lists_top ? one.top : std::vector<Guess>{})
      results.back()["top"].push_back({{"label", guess.label}, {"probability", guess.probability}});
  }
  return results;
}

void print_csv(const Predictions& predictions, Index top) {
  std::cout << "path,label,probability";
  for (Index k = 2; k <= top; ++k) std::cout << ",label_" << k << ",probability_" << k;
  for (const auto& [path, one] : predictions) {
    std::cout << '\n'
              << csv_field(path) << ',' << (one.is_rejected ? "" : csv_field(one.label)) << ',' << one.probability;
    for (const Guess& guess : std::span{one.top}.subspan(1))
      std::cout << ',' << csv_field(guess.label) << ',' << guess.probability;
  }
  std::cout << '\n';
}

void print_classes(const Classifier& classifier, const Dataset& inputs, const Arguments& arguments) {
  const PredictOptions options{std::min(arguments.top.value_or(1), std::ssize(classifier.classes())),
                               arguments.reject};
  Predictions predictions;
  for (Prediction& answer : classifier.classify(inputs.samples, options))
    predictions.emplace_back(inputs.name_of(std::ssize(predictions)), std::move(answer));
  if (arguments.json) return print_json(predictions_json(predictions, arguments.top.has_value()));
  print_csv(predictions, options.top);
}

void print_numbers(const Model& model, const Dataset& inputs, bool as_json) {
  const Tensor<double> outputs = model.scores<double>(inputs.samples);
  if (as_json) {
    Json results = Json::array();
    for (Index i = 0; i < outputs.rows(); ++i)
      results.push_back({{"path", inputs.name_of(i)}, {"outputs", outputs.view().row(i)}});
    return print_json(results);
  }
  std::cout << std::setprecision(model.model().head.weights.is_double() ? 15 : 7) << "path";
  for (const std::string& name : model.classes()) std::cout << ',' << csv_field(name);
  for (Index i = 0; i < outputs.rows(); ++i) {
    std::cout << '\n' << csv_field(inputs.name_of(i));
    for (const double value : outputs.view().row(i)) std::cout << ',' << value;
  }
  std::cout << '\n';
}

}  // namespace

void predict(const Arguments& arguments) {
  const TrainedModel model = load_model(arguments.model_file, arguments).model();
  const bool has_classes = model.task == Task::classification;
  if (!has_classes && (arguments.top || arguments.reject > 0))
    throw UsageError("--top and --reject are for classification");
  const Dataset inputs = load_inputs(arguments.inputs, arguments, expected_by(model));
  has_classes ? print_classes(Classifier{model}, inputs, arguments)
              : print_numbers(Model{model}, inputs, arguments.json);
}

void transform(const Arguments& arguments) {
  const Model model = load_model(arguments.model_file, arguments);
  require_output(arguments.output, {arguments.model_file, arguments.data});
  const Expected expected = expected_by(model.model());
  const auto load = [&] {
    if (arguments.part == "train") return load_training_data(arguments, expected).train;
    return arguments.part ? load_scored_data(arguments.data, arguments, expected)
                          : load_inputs({arguments.data}, arguments, expected);
  };
  const Dataset data = load();
  (model.model().head.weights.is_double() ? write_npy<double>
                                          : write_npy<float>)(arguments.output, model.feature_source(data.samples));

  const bool has_labels = arguments.part && !data.has_targets();
  std::cout << (has_labels ? "path,label\n" : "path\n");
  for (Index i = 0; i < data.size(); ++i)
    std::cout << csv_field(data.name_of(i)) << (has_labels ? ',' + csv_field(data.classes[data.labels[i]]) : "")
              << '\n';
}

}  // namespace celm::cli
