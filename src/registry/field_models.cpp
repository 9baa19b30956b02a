// Names the models of backbones, descriptors, modalities and volumes.

#include <celm/models/descriptors.hpp>
#include <celm/models/impl/pretrained.ipp>
#include <celm/models/modalities.hpp>
#include <celm/models/solids.hpp>

#include "registry/builtin.hpp"

namespace celm {

void enrol_field_models(Registry& registry) {
  enrol<Architecture, Pretrained, HogElm, Sift, MmElmLrf, JdrkcElm, CspmprElm, Dlpcca, ElmLrf3d, MultiView>(
      registry);
}

}  // namespace celm
