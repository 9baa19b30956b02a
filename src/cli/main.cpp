// Parses the command line. Exit status: 0, 1 for bad data or a failed fit, 2 for bad usage.

#include <iostream>
#include <map>
#include <new>

#include <CLI/CLI.hpp>

#include <celm/core/error.hpp>
#include <celm/core/parallel.hpp>

#include "cli/commands.hpp"
#include "kernels/openblas.hpp"

namespace celm::cli {
namespace {

/// The subcommands and their options. Each option is listed once, with the subcommands that take it.
class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "celm " CELM_VERSION);
    app_.require_subcommand(0, 1);
    add_operands();
    add_data_options();
    add_fit_options();
    add_result_options();
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : 2;
    }
    if (app_.get_subcommands().empty()) {
      std::cerr << app_.help();
      return 2;
    }
    const ThreadLimit limit{given_.threads};
    actions_.at(app_.get_subcommands().front())(given_);
    if (!std::cout.flush()) throw Error("the results could not be written to standard output");
    return 0;
  }

 private:
  using Action = void (*)(const Arguments&);
  using Commands = std::initializer_list<CLI::App*>;

  CLI::App* command(const char* name, Action action, const char* help) {
    return actions_.emplace(app_.add_subcommand(name, help), action).first->first;
  }

  template <class Value>
  static void option(Commands commands, const char* name, const char* type, Value& value, const char* help,
                     const CLI::Validator& check = {}) {
    for (CLI::App* one : commands)
      one->add_option(name, value, help)
          ->type_name(type)
          ->transform(check.description(""))
          ->allow_extra_args(false);
  }

  static void flag(Commands commands, const char* name, bool& value, const char* help) {
    for (CLI::App* one : commands) one->add_flag(name, value, help);
  }

  static CLI::Validator at_least(Index least) { return CLI::Range{least, std::numeric_limits<Index>::max()}; }

  void add_operands() {
    const char* const data = "A folder for each class, a list, arrays or a table";
    for (CLI::App* one : {update_, eval_, predict_, transform_, info_})
      one->add_option("MODEL", given_.model_file, "A saved model")->required();
    for (CLI::App* one : {train_, eval_, transform_}) one->add_option("DATA", given_.data, data)->required();
    update_->add_option("DATA", given_.data, data);
    predict_
        ->add_option("FILE_OR_FOLDER", given_.inputs, "Pictures, folders to search for them, or one table or array")
        ->required();
    models_->add_option("NAME", given_.model, "The model whose layers to print as JSON");
    models_->add_option("DATA", given_.data, "What to assemble it for (default: many colour photographs)");
    train_->add_option("-o,--output", given_.output, "Where to save the model")->required()->type_name("MODEL");
    transform_->add_option("-o,--output", given_.output, "Where to write the features")
        ->required()
        ->type_name("FILE.npy");
    option({update_}, "-o,--output", "MODEL", given_.output, "Where to save the model (default: in its place)");
  }

  void add_data_options() {
    option({train_}, "--task", "NAME", given_.task, "classification, regression or multi-label");
    option({train_}, "--target", "COLUMN", given_.targets,
           "The name or number of a column to predict; may be repeated");
    option({transform_}, "--part", "train|test", given_.part,
           "Of DATA (default: all its pictures, or else the part that eval scores)",
           CLI::IsMember{std::vector<std::string>{"train", "test"}});
    option({train_, update_}, "--test", "DATA", given_.test, "Score this in place of DATA's test part");
    option({train_, update_}, "--limit", "N", given_.limit, "Train on a stratified sample of this size",
           at_least(0));
    option({train_, models_}, "--shape", "HxW[xC]", given_.shape,
           "What pictures become, or what a table's rows are (default: from the data)");
    option({train_, update_}, "--class-weight", "CLASS=X|balanced", given_.class_weights,
           "Weigh a class's samples, or all classes alike");
    flag({train_, update_, eval_, predict_, transform_}, "--skip-bad", given_.skips_bad,
         "Leave out pictures that cannot be read, and list them");
  }

  void add_fit_options() {
    option({train_}, "--model", "NAME|FILE.json", given_.model,
           "One of `celm models`, or an architecture file (default: auto)");
    option({train_, update_, eval_, predict_, transform_, info_, models_}, "--backbone", "FILE.onnx",
           given_.backbone, "A trained network to take features from, or where the model's own has moved");
    option({train_, models_}, "--set", "KEY=VALUE", given_.settings,
           "An option of the model, solver.KEY=VALUE, or intercept=false");
    option({train_, update_}, "--lambda", "X|auto", given_.lambda, "The ridge penalty; 0 for Moore-Penrose");
    option({train_}, "--solver", "NAME", given_.solver,
           "auto, cholesky, qr, svd, eigen, cg, block, os-elm, b-elm, i-elm, convex-i-elm or op-elm");
    option({train_}, "--prune", "SHARE", given_.prune, "Drop this share of the last layer's filters or nodes");
    flag({train_}, "--quantise,--quantize", given_.quantises, "Keep the large weights in 8 bits");
    option({train_}, "--precision", "NAME", given_.precision, "auto, int8, float32 or float64");
    option({train_}, "--seed", "N", given_.seed, "Of all random choices (default: 0)", at_least(0));
    option({train_}, "--folds", "N", given_.folds,
           "Of the cross-validation; 0 for none (default: 5 or 3 if there is no test data)", at_least(0));
    option({train_}, "--max-size", "SIZE", given_.max_size, "Of the model file, such as 2MB",
           CLI::AsSizeValue{true});
    option({train_}, "--checkpoint", "FOLDER", given_.checkpoint,
           "Keep running sums there, from which the same command goes on if this one is killed");
    option({train_}, "--checkpoint-every", "SECONDS", given_.checkpoint_seconds,
           "Between those writes (default: 60)", CLI::NonNegativeNumber);
    flag({train_}, "--keep-state", given_.keeps_state,
         "Save what `celm update` needs, which may include the samples");
    flag({update_}, "--remove", given_.removes, "Take DATA's samples out of the model");
    option({update_}, "--merge", "MODEL", given_.merged, "Add what another model has learned, in place of DATA");
    flag({update_}, "--drop-state", given_.drops_state, "Save only what prediction needs");
    option({train_, update_, eval_}, "--memory", "SIZE", given_.memory,
           "For working arrays, such as 4GB (default: what is free)", CLI::AsSizeValue{true});
    option({train_, update_, eval_, predict_, transform_}, "--threads", "N", given_.threads,
           "How many to use (default: all)");
  }

  void add_result_options() {
    option({eval_, predict_}, "--top", "K", given_.top, "Count or list the K most probable classes", at_least(1));
    option({predict_}, "--reject", "RATE", given_.reject,
           "Give unfamiliar pictures no label, and so too this share of familiar ones");
    option({train_, eval_}, "--preview", "FILE.png", given_.preview,
           "Draw samples of each class as the model sees them");
    option({eval_}, "--report", "FILE.html", given_.report, "Write a page of figures, mistakes and filters");
    option({info_}, "--filters", "FILE.png", given_.filters, "Draw the filters");
    flag({train_, update_, eval_, predict_, info_}, "--json", given_.json, "Print JSON");
  }

  Arguments given_;
  CLI::App app_{"Trains and uses convolutional extreme learning machines.", "celm"};
  std::map<CLI::App*, Action> actions_;
  CLI::App* train_ = command("train", train, "Fit a model, and score it on test data or by cross-validation");
  CLI::App* update_ = command("update", update, "Teach a model that kept its state more samples and classes");
  CLI::App* eval_ = command("eval", eval, "Score a model on DATA's test part, or on all of it if it has none");
  CLI::App* predict_ = command("predict", predict, "Classify samples, or predict their numbers; prints CSV");
  CLI::App* transform_ = command("transform", transform, "Write a model's features as a NumPy array");
  CLI::App* info_ = command("info", info, "Describe a saved model");
  CLI::App* models_ = command("models", models, "List the named models, or print one's architecture and options");
};

int fail(const char* message, int status) {
  std::cerr << "celm: " << message << '\n';
  return status;
}

}  // namespace
}  // namespace celm::cli

int main(int argc, char** argv) {
  celm::backend::rest_idle_blas_threads();
  try {
    return celm::cli::CommandLine{}.run(argc, argv);
  } catch (const celm::UsageError& error) {
    return celm::cli::fail(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return celm::cli::fail("out of memory", 1);
  } catch (const std::exception& error) {
    return celm::cli::fail(error.what(), 1);
  }
}
