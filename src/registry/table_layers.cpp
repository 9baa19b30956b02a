// Compiles and names the built-in layers that suit plain rows of features.

#include <celm/layers/impl/embed.ipp>
#include <celm/layers/impl/kernel.ipp>
#include <celm/layers/impl/random_dense.ipp>
#include <celm/layers/impl/scale_columns.ipp>

#include "registry/builtin.hpp"

namespace celm {

template Layer::Layer(Embed);
template Layer::Layer(Kernel);
template Layer::Layer(RandomDense);
template Layer::Layer(ScaleColumns);

void enrol_table_layers(Registry& registry) { enrol<Layer, Embed, Kernel, RandomDense, ScaleColumns>(registry); }

}  // namespace celm
