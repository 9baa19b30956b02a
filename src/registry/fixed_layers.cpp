// Compiles and names the built-in layers that learn nothing themselves.

#include <celm/layers/activate.hpp>
#include <celm/layers/average.hpp>
#include <celm/layers/gradient.hpp>
#include <celm/layers/hashing.hpp>
#include <celm/layers/impl/augment.ipp>
#include <celm/layers/impl/each_channel.ipp>
#include <celm/layers/impl/stochastic_pool.ipp>
#include <celm/layers/local_contrast.hpp>
#include <celm/layers/normalize.hpp>
#include <celm/layers/parallel.hpp>
#include <celm/layers/pooling.hpp>
#include <celm/layers/power.hpp>
#include <celm/layers/rectify.hpp>
#include <celm/layers/residual.hpp>
#include <celm/layers/resize.hpp>
#include <celm/layers/sequential.hpp>
#include <celm/layers/standardize.hpp>

#include "registry/builtin.hpp"

namespace celm {

template Layer::Layer(Activate);
template Layer::Layer(Augment);
template Layer::Layer(Average);
template Layer::Layer(Gradient);
template Layer::Layer(LocalContrast);
template Layer::Layer(MaxPool);
template Layer::Layer(MeanPool);
template Layer::Layer(Normalize);
template Layer::Layer(Parallel);
template Layer::Layer(Power);
template Layer::Layer(Rectify);
template Layer::Layer(Resize);
template Layer::Layer(Sequential);
template Layer::Layer(SmoothPool);
template Layer::Layer(SmoothRmsPool);
template Layer::Layer(SqrtPool);
template Layer::Layer(Standardize);
template Layer::Layer(BinaryHash);
template Layer::Layer(BlockHistogram);
template Layer::Layer(EachChannel);
template Layer::Layer(Residual);
template Layer::Layer(StochasticPool);

void enrol_fixed_layers(Registry& registry) {
  enrol<Layer, Activate, Augment, Average, Gradient, LocalContrast, MaxPool, MeanPool, Normalize, Parallel, Power,
        Rectify, Resize, Sequential, SmoothPool, SmoothRmsPool, SqrtPool, Standardize>(registry);
  enrol<Layer, BinaryHash, BlockHistogram, EachChannel, Residual, StochasticPool>(registry);
}

}  // namespace celm
