// The subcommands that run a saved model.

#include <iostream>

#include <celm/data/pictures.hpp>
#include <celm/data/readers.hpp>
#include <celm/models/classifier.hpp>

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

}  // namespace

void eval(const std::string& model_path, const std::string& data_path, bool json) {
  const Classifier classifier = Classifier::load(model_path);
  const Dataset data = load_test_part(data_path);
  if (data.shape() != classifier.model().input) {
    throw Error(data_path, ": its samples are ", data.shape(), ", but ", model_path, " takes ",
                classifier.model().input);
  }
  const Stopwatch stopwatch;
  const Evaluation evaluation = evaluate(classifier, data);
  const double seconds = stopwatch.seconds();
  if (!json) {
    std::cout << evaluation;
    return;
  }
  warn_of_unknown_classes(evaluation);
  Json confusion = Json::array();
  for (Index row = 0; row < evaluation.confusion().rows(); ++row)
    confusion.push_back(evaluation.confusion().view().row(row));
  print_json({{"accuracy", evaluation.accuracy()},
              {"samples", evaluation.samples()},
              {"classes", classifier.classes()},
              {"unknown_classes", evaluation.unknown_classes()},
              {"confusion", confusion},
              {"test_seconds", seconds}});
}

void predict(const std::string& model_path, const std::vector<std::string>& inputs, bool json) {
  const Classifier classifier = Classifier::load(model_path);
  const std::vector<std::filesystem::path> paths = list_pictures(inputs);
  const auto probabilities = classifier.probabilities<double>(read_pictures(paths, classifier.model().input));

  Json results = Json::array();
  if (!json) std::cout << "path,label,probability\n";
  for (Index i = 0; i < probabilities.rows(); ++i) {
    const Index best = best_of(probabilities.view().row(i));
    const std::string& label = classifier.classes()[best];
    if (json) {
      results.push_back({{"path", paths[i].string()}, {"label", label}, {"probability", probabilities(i, best)}});
    } else {
      std::cout << csv_field(paths[i].string()) << ',' << csv_field(label) << ',' << probabilities(i, best) << '\n';
    }
  }
  if (json) print_json(results);
}

}  // namespace celm::cli
