// Compiles and names the built-in layers that hold weights.

#include <celm/layers/autoencoder.hpp>
#include <celm/layers/convolution.hpp>
#include <celm/layers/landmarks.hpp>
#include <celm/layers/project.hpp>

#include "registry/builtin.hpp"

namespace celm {

template Layer::Layer(Autoencoder);
template Layer::Layer(Convolution);
template Layer::Layer(Landmarks);
template Layer::Layer(Project);

void enrol_learned_layers(Registry& registry) {
  enrol<Layer, Affine, Autoencoder, Convolution, Landmarks, Project>(registry);
}

}  // namespace celm
