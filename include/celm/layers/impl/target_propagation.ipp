#include <celm/data/sampling.hpp>
#include <celm/layers/target_propagation.hpp>
#include <celm/layers/target_sweep.hpp>
#include <celm/solvers/hold_out.hpp>

namespace celm {

void TargetPropagation::fit(const Dataset& input, const Context& context) {
  layers.fit(input, context);
  if (sweeps == 0) return;
  const Dataset unseen_by_validation = input.subset(fitting_rows(input, context));
  layers = detail::propagate_targets(layers, stratified_sample(unseen_by_validation, samples, context.seed), sweeps,
                                     step, context);
}

}  // namespace celm
