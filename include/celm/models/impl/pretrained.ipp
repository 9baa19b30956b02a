#include <celm/layers/landmarks.hpp>
#include <celm/models/pretrained.hpp>
#include <celm/models/trial.hpp>

namespace celm {

Layer Pretrained::assemble(const Dataset& data, const Context& context) const {
  Backbone network = opened();
  if (network.mean.empty() && network.deviation.empty()) {
    network = best_scaling(network, data, context);
    context.remark("the backbone does not state its preprocessing, so it got mean=", network.mean,
                   " and std=", network.deviation);
  }
  return Sequential{network, Power{}, Normalize{}, head.assemble(data, context)};
}

Backbone Pretrained::best_scaling(Backbone network, const Dataset& data, const Context& context) {
  using Scaling = std::pair<const char*, const char*>;
  std::vector<Scaling> scalings{{"0", "1"}, {"0.5", "0.5"}, {"0", "0.00392157"}};
  if (const Shape& input = network.network->input; input.channels() == 3)
    scalings.insert(input.height() >= 128 ? scalings.begin() : scalings.end(),
                    {"0.485,0.456,0.406", "0.229,0.224,0.225"});
  const auto scaled = [&](const Scaling& scaling) {
    std::tie(network.mean, network.deviation) = scaling;
    return network;
  };
  const Trial trial{data, 150, context};
  if (!trial.is_possible()) return scaled(scalings.front());
  std::pair<Scaling, Trial::Losses> best;
  for (const Scaling& scaling : scalings) {
    const Index rows = trial.fitted_samples();
    const Trial::Losses losses = trial.losses(trial.scorer({scaled(scaling), Project{rows}, Landmarks{rows}}));
    if (best.second.empty() || Trial::is_clearly_better(losses, best.second)) best = {scaling, losses};
  }
  return scaled(best.first);
}

}  // namespace celm
