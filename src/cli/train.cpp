// The subcommands that fit a model.

#include <cstdlib>
#include <format>
#include <iostream>

#include <celm/data/pictures.hpp>
#include <celm/data/shares.hpp>
#include <celm/models/classifier.hpp>
#include <celm/models/report.hpp>

#include "cli/commands.hpp"
#include "cli/scores.hpp"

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

void print_results(const Model& model, const FitReport& report, const Dataset& test, const std::string& saved,
                   bool as_json) {
  const Stopwatch stopwatch;
  Scores scores = test.empty() ? Scores{"", {{"accuracy", nullptr}}} : score(model.model(), test);
  const double test_seconds = stopwatch.seconds();
  const bool has_classes = model.task() == Task::classification;
  if (!as_json) {
    std::cout << report;
    if (report.validation && !has_classes && test.empty())
      std::cout << std::format("r2 {:.4f} on those held-out samples\n", 1 - report.validation->loss);
    std::cout << "saved " << saved << '\n' << (test.empty() ? "" : "test ") << scores.text;
    return;
  }
  for (const std::string& note : report.notes) warn(note);
  if (scores.evaluation) warn_of_unknown_classes(*scores.evaluation);
  scores.json.update(
      {{"samples", report.samples},
       {"test_samples", test.size()},
       {"classes", model.classes()},
       {"task", name_of(model.task())},
       {"model", model.model().architecture},
       {"input", model.model().input.axes()},
       {"features", report.features},
       {"lambda", report.lambda},
       {"validation_accuracy", report.validation && has_classes ? Json(report.validation->accuracy) : Json()},
       {"validation_r2", report.validation && !has_classes ? Json(1 - report.validation->loss) : Json()},
       {"estimate", report.estimate ? estimate_json(*report.estimate) : Json()},
       {"precision", name_of(report.precision)},
       {"solver", name_of(report.solver)},
       {"form", report.is_dual ? "dual" : "primal"},
       {"iterations", report.iterations},
       {"residual", or_null(report.residual)},
       {"solve_seconds", report.solve_seconds},
       {"solve_bytes", report.solve_bytes},
       {"train_seconds", report.seconds},
       {"test_seconds", test_seconds},
       {"threads", report.threads},
       {"isa", name_of(report.isa)},
       {"notes", report.notes}});
  print_json(scores.json);
}

/// Call this once the data is read. The bar is wiped when the caller's statement ends.
FitOptions watched(FitOptions options, const Arguments& arguments, const ProgressBar& bar) {
  options.memory = memory_for_fit(arguments);
  options.progress = bar.callback();
  return options;
}

/// Large sets gain little from the last third of their samples, and would wait long for five more fits.
Index usual_folds(const Dataset& train, bool has_test) {
  if (has_test || train.has_targets()) return 0;
  return train.size() <= 5000 ? 5 : 3;
}

/// Open MPI and MPICH each tell their processes how many there are.
Team launched_team() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (const char* size = std::getenv(name); size != nullptr && std::string_view{size} != "1")
      return Team::world();
  }
  return {};
}

void train_on(const Team& team, const Arguments& arguments) {
  FitOptions options = fit_options(arguments);
  const Architecture architecture = choose_architecture(arguments, options);
  Model model{parse_name<Task>(arguments.task, "--task"), architecture};
  const std::vector<std::string> jobs = team.exchange(concat(arguments.data, '\n', arguments.output));
  if (std::ranges::count(jobs, jobs.front()) != team.size())
    throw UsageError("the ranks fit one model, so all must name the same DATA and output");
  const bool writes = team.rank() == 0;
  team.together([&] {
    if (!writes) return;
    const std::vector<std::string> inputs{arguments.data, arguments.test.value_or(""),
                                          arguments.preview.value_or(""), arguments.backbone.value_or("")};
    require_output(arguments.output, inputs);
    require_output(arguments.preview, {inputs[0], inputs[1]});
  });
  Splits data = load_share(arguments, expected_by(arguments, architecture), team);
  const bool has_test = team.exchange(data.test.empty() ? "" : "test").front() == "test";

  with_all_shares(team, data.train, [&](const Dataset& all) {
    const Dataset train = limited_and_weighted(all, arguments);
    if (arguments.preview) require_image(train.shape(), "--preview");
    options.folds = arguments.folds.value_or(usual_folds(train, has_test));
    const FitReport report = model.fit(train, watched(options, arguments, ProgressBar{}));
    if (!writes) return;
    model.save(arguments.output);
    if (arguments.preview) write_png(*arguments.preview, draw_inputs(model.model(), train));
    if (has_test && data.test.shape() != train.shape())  // rank 0 had only grey pictures
      data.test = load_scored_data(arguments.test.value_or(arguments.data), arguments, expected_by(model.model()));
    print_results(model, report, data.test, arguments.output, arguments.json);
  });
}

}  // namespace

void train(const Arguments& arguments) {
  const Team team = launched_team();
  try {
    team.together([&] { train_on(team, arguments); });
  } catch (const std::exception&) {
    if (team.rank() == 0) throw;  // it has been told, and speaks for all
  }
}

void update(const Arguments& arguments) {
  const bool has_data = !arguments.data.empty();
  if (has_data ? arguments.merged.has_value() : arguments.removes || !(arguments.drops_state || arguments.merged))
    throw UsageError("update needs DATA, or else --merge or --drop-state");
  const FitOptions options = fit_options(arguments);
  const std::string output = arguments.output.empty() ? arguments.model_file : arguments.output;
  Model model = load_model(arguments.model_file, arguments);
  require_output(output, {arguments.data, arguments.test.value_or("")});
  if (has_data && !model.model().state)
    throw Error(arguments.model_file, ": it has no training state; train it with --keep-state");

  Splits data;
  std::optional<FitReport> report;
  if (has_data) {
    data = load_training_data(arguments, expected_by(model.model()));
    report = (model.*(arguments.removes ? &Model::remove : &Model::partial_fit))(
        data.train, watched(options, arguments, ProgressBar{}));
  } else if (arguments.merged) {
    if (arguments.test) data.test = load_scored_data(*arguments.test, arguments, expected_by(model.model()));
    report = model.merge(load_model(*arguments.merged, arguments), watched(options, arguments, ProgressBar{}));
  }
  if (arguments.drops_state) model.forget_state();
  model.save(output);
  if (report) return print_results(model, *report, data.test, output, arguments.json);
  if (arguments.json) print_json({{"classes", model.classes()}});
}

}  // namespace celm::cli
