// Parses the command line. Exit status: 0, 1 for bad data or a failed fit, 2 for bad usage.

#include <iostream>
#include <new>

#include <CLI/CLI.hpp>

#include <celm/core/error.hpp>
#include <celm/core/parallel.hpp>

#include "cli/commands.hpp"

namespace celm::cli {
namespace {

void add_train_options(CLI::App& command, TrainArguments& arguments) {
  const CLI::Range whole{Index{0}, std::numeric_limits<Index>::max(), ""};
  command.add_option("DATA", arguments.data, "A data set's folder, or one of its files")->required();
  command.add_option("-o,--output", arguments.output, "Where to save the model")->required()->type_name("MODEL");
  command.add_option("--model", arguments.model, "One of `celm models`, or an architecture file")
      ->type_name("NAME|FILE.json")
      ->capture_default_str();
  command.add_option("--set", arguments.settings, "An option of the model, or intercept=false")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command.add_option("--lambda", arguments.lambda, "The ridge penalty; 0 for Moore-Penrose")
      ->type_name("X|auto")
      ->capture_default_str();
  command.add_option("--solver", arguments.solver, "auto, cholesky or svd")
      ->type_name("NAME")
      ->capture_default_str();
  command.add_option("--precision", arguments.precision, "auto, int8, float32 or float64")
      ->type_name("NAME")
      ->capture_default_str();
  command.add_option("--test", arguments.test, "Score this in place of DATA's test part")->type_name("DATA");
  command.add_option("--limit", arguments.limit, "Train on a stratified sample of this size")
      ->type_name("N")
      ->check(whole);
  command.add_option("--seed", arguments.seed, "Of all random choices")
      ->type_name("N")
      ->check(whole)
      ->capture_default_str();
  command.add_option("--memory", arguments.memory, "For working arrays, such as 4GB (default: what is free)")
      ->type_name("SIZE")
      ->transform(CLI::AsSizeValue{true}.description(""));
}

int run(int argc, char** argv) {
  CLI::App app{"Trains and uses convolutional extreme learning machines.", "celm"};
  app.set_version_flag("--version", "celm " CELM_VERSION);
  app.require_subcommand(0, 1);

  TrainArguments training;
  std::string model;
  std::string data;
  std::vector<std::string> inputs;
  int threads = 0;
  bool json = false;

  CLI::App* const train_command = app.add_subcommand("train", "Fit a model, and score it if there is test data");
  CLI::App* const eval_command =
      app.add_subcommand("eval", "Score a model on DATA's test part, or on all of it if it has none");
  CLI::App* const predict_command = app.add_subcommand("predict", "Classify pictures; prints CSV");
  CLI::App* const info_command = app.add_subcommand("info", "Describe a saved model");
  CLI::App* const models_command = app.add_subcommand("models", "List the named models, or one model's options");
  add_train_options(*train_command, training);
  for (CLI::App* command : {eval_command, predict_command, info_command})
    command->add_option("MODEL", model, "A saved model")->required();
  eval_command->add_option("DATA", data, "A data set's folder, or one of its files")->required();
  predict_command->add_option("FILE_OR_FOLDER", inputs, "Pictures, or folders to search for them")->required();
  models_command->add_option("NAME", model, "The model to describe");
  for (CLI::App* command : {train_command, eval_command, predict_command})
    command->add_option("--threads", threads, "How many to use (default: all)")->type_name("N");
  for (CLI::App* command : {train_command, eval_command, predict_command, info_command})
    command->add_flag("--json", json, "Print JSON");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return 2;
  }
  const ThreadLimit limit{threads};
  if (*train_command) train(training, json);
  if (*eval_command) eval(model, data, json);
  if (*predict_command) predict(model, inputs, json);
  if (*info_command) info(model, json);
  if (*models_command) models(model);
  if (!std::cout.flush()) throw Error("the results could not be written to standard output");
  return 0;
}

int fail(const char* message, int status) {
  std::cerr << "celm: " << message << '\n';
  return status;
}

}  // namespace
}  // namespace celm::cli

int main(int argc, char** argv) {
  try {
    return celm::cli::run(argc, argv);
  } catch (const celm::UsageError& error) {
    return celm::cli::fail(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return celm::cli::fail("out of memory", 1);
  } catch (const std::exception& error) {
    return celm::cli::fail(error.what(), 1);
  }
}
