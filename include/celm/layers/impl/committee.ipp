#include <celm/layers/committee.hpp>

namespace celm {

Shape Committee::output_shape(Shape input) const {
  if (members.empty() || (!trunk.empty() && trunk.size() != members.size()))
    throw UsageError("committee needs members, and a trunk of as many stages or none");
  std::vector<Shape> outputs;
  for (std::size_t k = 0; k < members.size(); ++k)
    outputs.push_back(members[k].output_shape(input = trunk.empty() ? input : trunk[k].output_shape(input)));
  if (std::ranges::count(outputs, outputs.front()) != std::ssize(outputs))
    throw UsageError("committee: its members give ", join(outputs), ", and must agree");
  return outputs.front();
}

Dataset Committee::fit(Dataset input, const Context& context) {
  Tensor<float> total{output_shape(input.shape()).times(input.size())};
  for (Index k = 0; k < std::ssize(members); ++k) {
    if (!trunk.empty()) input = input.through(trunk[k] = trunk[k].fitted(input, context.part(-1 - k)));
    add(fit_scores(members[k], input, context.part(k)), total.view());
  }
  input.samples = std::move(total);
  return input;
}

}  // namespace celm
