#include <celm/models/multi_label.hpp>
#include <celm/models/regressor.hpp>

#include "cli/scores.hpp"

namespace celm::cli {
namespace {

Scores scores_from(const RegressionErrors& errors) {
  Json outputs = Json::array();
  for (const RegressionErrors::Output& one : errors.outputs)
    outputs.push_back({{"target", one.name}, {"rmse", one.rmse}, {"mae", one.mae}, {"r2", or_null(one.r2)}});
  return {concat(errors),
          {{"accuracy", nullptr}, {"rmse", errors.rmse}, {"mae", errors.mae}, {"per_target", outputs}}};
}

Scores scores_from(const TagCounts& counts) {
  Json tags = Json::array();
  for (const TagCounts::Tag& one : counts.tags) tags.push_back({{"target", one.name}, {"f1", one.f1()}});
  return {concat(counts),
          {{"accuracy", counts.exact_match},
           {"micro_f1", counts.micro_f1()},
           {"macro_f1", counts.macro_f1()},
           {"per_target", tags}}};
}

Scores scores_from(const Evaluation& evaluation) {
  return {concat(evaluation), {{"accuracy", evaluation.accuracy()}}, evaluation};
}

}  // namespace

Scores score(const TrainedModel& model, const Dataset& data) {
  if (model.task == Task::regression) return scores_from(evaluate(Regressor{model}, data));
  if (model.task == Task::multi_label) return scores_from(evaluate(MultiLabelClassifier{model}, data));
  return scores_from(evaluate(Classifier{model}, data));
}

}  // namespace celm::cli
