#include <celm/models/training_plan.hpp>
#include <celm/models/update_plan.hpp>

namespace celm {

Training train_model(Task task, const Architecture& architecture, const Dataset& data, const FitOptions& options) {
  return detail::plan_and_train(task, architecture, data, options);
}

Training add_samples(const Architecture& architecture, const TrainedModel& model, const Dataset& data,
                     const FitOptions& options) {
  return detail::Update{architecture, model, options}.add(data);
}

Training remove_samples(const Architecture& architecture, const TrainedModel& model, const Dataset& data,
                        const FitOptions& options) {
  return detail::Update{architecture, model, options}.remove(data);
}

Training merge_models(const Architecture& architecture, const TrainedModel& model, const TrainedModel& other,
                      const FitOptions& options) {
  return detail::Update{architecture, model, options}.merge(other);
}

}  // namespace celm
