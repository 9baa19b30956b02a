// Compiles and names the built-in layers that suit plain rows of features.

#include <celm/layers/embed.hpp>
#include <celm/layers/kernel.hpp>
#include <celm/layers/random_dense.hpp>
#include <celm/layers/scale_columns.hpp>

#include "registry/builtin.hpp"

namespace celm {

template Layer::Layer(Embed);
template Layer::Layer(Kernel);
template Layer::Layer(RandomDense);
template Layer::Layer(ScaleColumns);

void enrol_table_layers(Registry& registry) { enrol<Layer, Embed, Kernel, RandomDense, ScaleColumns>(registry); }

}  // namespace celm
