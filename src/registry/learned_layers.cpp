// Compiles and names the built-in layers that hold weights.

#include <celm/layers/impl/autoencoder.ipp>
#include <celm/layers/impl/convolution.ipp>
#include <celm/layers/impl/landmarks.ipp>
#include <celm/layers/impl/project.ipp>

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
