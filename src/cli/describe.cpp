// The subcommands that describe models.

#include <algorithm>
#include <format>
#include <iostream>

#include <celm/data/pictures.hpp>
#include <celm/models/architecture_file.hpp>
#include <celm/models/model.hpp>
#include <celm/models/report.hpp>

#include "cli/commands.hpp"
#include "cli/output.hpp"

namespace celm::cli {
namespace {

void print_tree(const Record& record, int depth) {
  std::cout << std::string(std::size_t{2} * depth, ' ') << record.type;
  for (const Setting& setting : record.settings) std::cout << ' ' << setting.name << '=' << setting.text();
  for (const auto& [name, weights] : record.state) std::cout << " [" << name << ' ' << weights.shape() << ']';
  std::cout << '\n';
  for (const auto& group : record.parts) {
    for (const Record& part : group.second) print_tree(part, depth + 1);
  }
}

/// The median time to score one sample on one thread, after a first call that lays out the weights.
double latency_seconds(const Model& loaded) {
  const ThreadLimit limit{1};
  Random random{0};
  Tensor<float> noise{loaded.model().input.times(1)};
  for (float& value : noise.values()) value = static_cast<float>(random.uniform());
  const Source sample{std::move(noise)};
  loaded.scores(sample);
  std::vector<double> times;
  for (const Stopwatch all; times.empty() || all.seconds() < 0.1;) {
    const Stopwatch one;
    loaded.scores(sample);
    times.push_back(one.seconds());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

void write_filters(const std::string& path, const TrainedModel& model) {
  std::vector<Tensor<float>> sheets;
  Tensor<float> gap{Shape{16, 1, 3}};
  map(gap) = 1;
  for (const Tensor<float>& sheet : draw_filters(model.layers)) sheets.insert(sheets.end(), {sheet, gap});
  if (sheets.empty()) throw Error("the model has no filters of more than one pixel to draw");
  sheets.pop_back();
  write_png(path, stack_images(sheets));
}

/// Stands for many colour photographs of ten classes. It has no labels, so no trial reads it.
Dataset typical_data(const std::optional<Shape>& given) {
  const Shape size = given.value_or(Shape{64, 64});
  const Shape shape = size.rank() == 2 ? Shape{size.height(), size.width(), 3} : size;
  Dataset data{Source{60'000, shape, [](Indices /*indices*/, auto /*out*/) {
                        throw Error("this model needs DATA to be assembled");
                      }}};
  data.classes.resize(10);
  return data;
}

}  // namespace

void info(const Arguments& arguments) {
  const Model loaded = load_model(arguments.model_file, arguments);
  const TrainedModel& model = loaded.model();
  require_output(arguments.filters, {arguments.model_file});
  if (arguments.filters) write_filters(*arguments.filters, model);
  const Index features = model.layers.output_shape(model.input).size();
  const auto bytes = static_cast<Index>(std::filesystem::file_size(arguments.model_file));
  const Index state_bytes = model.state ? bytes - model.bytes() : 0;
  const double latency = latency_seconds(loaded);
  const char* const plain = model.head.weights.is_double() ? "float64" : "float32";
  const char* const type = model.head.rounded ? "int8" : plain;
  if (arguments.json) {
    return print_json({{"model", model.architecture},
                       {"task", name_of(model.task)},
                       {"input", model.input.axes()},
                       {"classes", model.classes},
                       {"features", features},
                       {"lambda", model.lambda},
                       {"weights", type},
                       {"bytes", bytes},
                       {"state_bytes", state_bytes},
                       {"latency_seconds", latency},
                       {"layers", Json::parse(architecture_json(model.layers))}});
  }
  std::cout << "model     " << model.architecture << "\ninput     " << model.input
            << (model.task == Task::regression ? "\ntargets   " : "\nclasses   ") << join(model.classes)
            << "\nfeatures  " << features << "\nlambda    " << model.lambda << "\nfile      "
            << format_bytes(static_cast<double>(bytes)) << " of " << type << '\n';
  if (model.state) {
    std::cout << "state     " << format_bytes(static_cast<double>(state_bytes)) << " of that, from "
              << model.state->samples << " samples" << (model.state->kept ? ", which it holds" : "") << '\n';
  }
  std::cout << std::format("latency   {:.3} ms for one {} on one thread\nlayers\n", 1000 * latency,
                           model.scan ? "cell" : "sample");
  if (model.scan) print_tree(to_record(*model.scan), 1);
  print_tree(model.layers.record(), 1);
  print_tree(to_record(model.head), 1);
}

void models(const Arguments& arguments) {
  const auto heading = [](const Architecture& model) {
    return std::format("{:16}{}\n", model.record().type, model.summary());
  };
  if (!arguments.model) {
    const Registry& registry = builtin_registry();
    for (const std::string& type : registry.types<Architecture>())
      std::cout << heading(registry.restore<Architecture>({.type = type}));
    return;
  }
  FitOptions unused;
  const Architecture model = choose_architecture(arguments, unused);
  std::cerr << heading(model);
  for (const Setting& option : model.record().settings) {
    std::cerr << std::format("  {:22}{} ({})\n", concat(option.name, '=', option.text()), option.help,
                             option.allowed);
  }
  const Expected expected = expected_by(arguments, model);
  const Dataset data =
      arguments.data.empty() ? typical_data(expected.shape) : load_training_data(arguments, expected).train;
  std::cout << architecture_json(model.assemble(data, Context{}.part(0))) << '\n';
}

}  // namespace celm::cli
