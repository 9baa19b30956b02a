#include <celm/celm.hpp>

namespace celm {
namespace {

template <class Part, class... Types>
void enrol(Registry& registry) {
  (Part::template enrol<Types>(registry), ...);
}

}  // namespace

const Registry& builtin_registry() {
  static const Registry registry = [] {
    Registry all;
    enrol<FilterBank, AutoencoderFilters, GaborFilters, GivenFilters, PatchFilters, PcaFilters, RandomFilters>(all);
    enrol<Layer, Activate, Affine, Autoencoder, Convolution, MaxPool, MeanPool, Parallel, RandomDense, Resize,
          Sequential, SqrtPool, Standardize>(all);
    enrol<Architecture, Auto, Elm, ElmLrf, MlElm, MlElmLrf>(all);
    return all;
  }();
  return registry;
}

}  // namespace celm
