// Compiles and names the built-in layers that fit heads of their own.

#include <celm/layers/impl/committee.ipp>
#include <celm/layers/impl/recursive.ipp>
#include <celm/layers/impl/ridge.ipp>
#include <celm/layers/impl/target_propagation.ipp>
#include <celm/layers/impl/tree.ipp>

#include "registry/builtin.hpp"

namespace celm {

template Layer::Layer(Committee);
template Layer::Layer(Recursive);
template Layer::Layer(Ridge);
template Layer::Layer(TargetPropagation);
template Layer::Layer(Tree);

void enrol_composite_layers(Registry& registry) {
  enrol<Layer, Committee, Recursive, Ridge, TargetPropagation, Tree>(registry);
}

}  // namespace celm
