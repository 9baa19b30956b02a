#include <celm/models/training_plan.hpp>
#include <celm/models/update_plan.hpp>

namespace celm {

Training train_model(const Architecture& architecture, const Dataset& data, const FitOptions& options) {
  return detail::plan_and_train(architecture, data, options);
}

Training update_model(const Architecture& architecture, const TrainedModel& model, const Dataset& data,
                      const FitOptions& options) {
  return detail::plan_and_update(architecture, model, data, options);
}

}  // namespace celm
