// The subcommands that run a saved model.

#include <iostream>

#include <celm/data/pictures.hpp>
#include <celm/models/classifier.hpp>
#include <celm/models/report.hpp>

#include "cli/commands.hpp"
#include "cli/output.hpp"

namespace celm::cli {
namespace {

std::vector<std::filesystem::path> list_pictures(const std::vector<std::string>& inputs) {
  std::vector<std::filesystem::path> paths;
  for (const std::string& input : inputs) {
    if (!std::filesystem::is_directory(input)) {
      paths.emplace_back(input);
      continue;
    }
    const auto found = find_pictures(input);
    if (found.empty()) throw Error(input, ": there are no pictures here; to score a data set, use celm eval");
    paths.insert(paths.end(), found.begin(), found.end());
  }
  return paths;
}

/// Decodes the pictures on celm's threads. With `--skip-bad`, those that fail leave the list.
Source decode(std::vector<std::filesystem::path>& paths, const Shape& shape, bool skips_bad) {
  const Source pictures = read_pictures(paths, shape);
  auto images = Tensor<float>::uninitialized(shape.times(pictures.size()));
  std::vector<std::string> errors(paths.size());
  parallel_for(pictures.size(), [&](Index i) {
    try {
      pictures.read(Indices{&i, 1}, images.batch().range(i, 1));
    } catch (const Error& error) {
      errors[i] = error.what();
    }
  });
  std::vector<Index> good;
  for (Index i = 0; i < pictures.size(); ++i) {
    if (errors[i].empty()) {
      paths[good.size()] = paths[i];
      good.push_back(i);
    } else if (skips_bad) {
      warn("left out " + errors[i]);
    } else {
      throw Error(errors[i], "; --skip-bad leaves such files out");
    }
  }
  paths.resize(good.size());
  return Source{std::move(images)}.subset(good);
}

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

}  // namespace

void eval(const Arguments& arguments) {
  const Classifier classifier = Classifier::load(arguments.model_file);
  for (const auto& output : {arguments.report, arguments.preview})
    require_output(output, {arguments.model_file, arguments.data});
  const Dataset data = load_scored_data(arguments.data, arguments, classifier.model().input);
  const Stopwatch stopwatch;
  const Evaluation evaluation = evaluate(classifier, data);
  const double seconds = stopwatch.seconds();
  if (arguments.report) write_report(*arguments.report, classifier.model(), data, evaluation);
  if (arguments.preview) write_png(*arguments.preview, draw_inputs(classifier.model(), data));
  const Index top = arguments.top.value_or(5);
  if (!arguments.json) {
    std::cout << evaluation;
    if (arguments.top) std::cout << "top-" << top << ' ' << format_percent(evaluation.top_k_accuracy(top)) << '\n';
    return;
  }

  warn_of_unknown_classes(evaluation);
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
  print_json({{"accuracy", evaluation.accuracy()},
              {"balanced_accuracy", evaluation.balanced_accuracy()},
              {"kappa", evaluation.kappa()},
              {"top_k", top},
              {"top_k_accuracy", evaluation.top_k_accuracy(top)},
              {"calibration_error", evaluation.calibration_error()},
              {"samples", evaluation.samples()},
              {"classes", classifier.classes()},
              {"unknown_classes", evaluation.unknown_classes()},
              {"per_class", per_class},
              {"confusion", confusion},
              {"test_seconds", seconds}});
}

void predict(const Arguments& arguments) {
  const Classifier classifier = Classifier::load(arguments.model_file);
  const Shape& shape = classifier.model().input;
  const PredictOptions options{std::min(arguments.top.value_or(1), std::ssize(classifier.classes())),
                               arguments.reject};
  const std::vector<std::filesystem::path> paths = list_pictures(arguments.pictures);
  const Index step = std::max<Index>((Index{1} << 24) / shape.size(), 1);
  Predictions predictions;
  for (auto first = paths.begin(); first != paths.end();) {
    const auto end = first + std::min(step, paths.end() - first);
    std::vector<std::filesystem::path> some{std::exchange(first, end), end};
    const std::vector<Prediction> answers = classifier.classify(decode(some, shape, arguments.skips_bad), options);
    for (std::size_t i = 0; i < some.size(); ++i) predictions.emplace_back(some[i].string(), answers[i]);
  }
  if (arguments.json) return print_json(predictions_json(predictions, arguments.top.has_value()));
  print_csv(predictions, options.top);
}

}  // namespace celm::cli
