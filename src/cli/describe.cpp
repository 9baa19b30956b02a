// The subcommands that describe models.

#include <iomanip>
#include <iostream>

#include <celm/models/architecture.hpp>
#include <celm/models/architecture_file.hpp>
#include <celm/models/trained_model.hpp>

#include "cli/commands.hpp"
#include "cli/output.hpp"

namespace celm::cli {
namespace {

void print_tree(const Record& record, int depth) {
  std::cout << std::setw(2 * depth) << "" << record.type;
  for (const Setting& setting : record.settings) std::cout << ' ' << setting.name << '=' << setting.text();
  for (const auto& [name, weights] : record.state) std::cout << " [" << name << ' ' << weights.shape() << ']';
  std::cout << '\n';
  for (const auto& group : record.parts) {
    for (const Record& part : group.second) print_tree(part, depth + 1);
  }
}

}  // namespace

void info(const std::string& model_path, bool json) {
  const TrainedModel model = TrainedModel::load(model_path);
  const Index features = model.layers.output_shape(model.input).size();
  const auto bytes = std::filesystem::file_size(model_path);
  const char* const type = model.head.weights.is_double() ? "float64" : "float32";
  if (json) {
    return print_json({{"model", model.architecture},
                       {"input", model.input.axes()},
                       {"classes", model.classes},
                       {"features", features},
                       {"lambda", model.lambda},
                       {"weights", type},
                       {"bytes", bytes},
                       {"layers", Json::parse(architecture_json(model.layers))}});
  }
  std::cout << "model     " << model.architecture << "\ninput     " << model.input << "\nclasses   "
            << join(model.classes) << "\nfeatures  " << features << "\nlambda    " << model.lambda << "\nfile      "
            << format_bytes(static_cast<double>(bytes)) << " of " << type << "\nlayers\n";
  print_tree(model.layers.record(), 1);
  print_tree(to_record(model.head), 1);
}

void models(const std::string& name) {
  const Registry& registry = builtin_registry();
  std::cout << std::left;
  for (const std::string& type : name.empty() ? registry.types<Architecture>() : std::vector{name}) {
    const auto model = registry.restore<Architecture>({.type = type});
    std::cout << std::setw(12) << type << model.summary() << '\n';
    if (name.empty()) continue;
    for (const Setting& option : model.record().settings) {
      std::cout << "  " << std::setw(22) << concat(option.name, '=', option.text()) << option.help << " ("
                << option.allowed << ")\n";
    }
  }
}

}  // namespace celm::cli
