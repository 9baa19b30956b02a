// Compiles and names the built-in layers for backbones, descriptors, modalities, volumes and scenes.

#include <celm/layers/channels.hpp>
#include <celm/layers/collapse.hpp>
#include <celm/layers/coordinates.hpp>
#include <celm/layers/impl/backbone.ipp>
#include <celm/layers/impl/balance.ipp>
#include <celm/layers/impl/codebook.ipp>
#include <celm/layers/impl/correlate.ipp>
#include <celm/layers/impl/volumes.ipp>
#include <celm/layers/upsample.hpp>
#include <celm/layers/windows.hpp>

#include "registry/builtin.hpp"

namespace celm {

template Layer::Layer(Backbone);
template Layer::Layer(Balance);
template Layer::Layer(Codebook);
template Layer::Layer(Collapse);
template Layer::Layer(Coordinates);
template Layer::Layer(Correlate);
template Layer::Layer(FoldChannels);
template Layer::Layer(TakeChannels);
template Layer::Layer(Upsample);
template Layer::Layer(VolumeConvolution);
template Layer::Layer(VolumeSqrtPool);
template Layer::Layer(Windows);

void enrol_field_layers(Registry& registry) {
  enrol<Layer, Backbone, Balance, Codebook, Collapse, Coordinates, Correlate, FoldChannels, TakeChannels, Upsample,
        VolumeConvolution, VolumeSqrtPool, Windows>(registry);
}

}  // namespace celm
