// Compiles and names the built-in layers that fit heads of their own.

#include <celm/layers/committee.hpp>
#include <celm/layers/recursive.hpp>
#include <celm/layers/target_propagation.hpp>
#include <celm/layers/target_sweep.hpp>
#include <celm/layers/tree.hpp>

#include "registry/builtin.hpp"

namespace celm {

void TargetPropagation::fit(const Dataset& input, const Context& context) {
  layers.fit(input, context);
  if (sweeps == 0) return;
  const Dataset unseen_by_validation = input.subset(fitting_rows(input, context));
  layers = detail::propagate_targets(layers, stratified_sample(unseen_by_validation, samples, context.seed), sweeps,
                                     step, context);
}

template Layer::Layer(Committee);
template Layer::Layer(Recursive);
template Layer::Layer(Ridge);
template Layer::Layer(TargetPropagation);
template Layer::Layer(Tree);

void enrol_composite_layers(Registry& registry) {
  enrol<Layer, Committee, Recursive, Ridge, TargetPropagation, Tree>(registry);
}

}  // namespace celm
