// Names the published models.

#include <celm/models/autoencoding_fields.hpp>
#include <celm/models/designed_filters.hpp>
#include <celm/models/elm.hpp>
#include <celm/models/elm_lrf.hpp>
#include <celm/models/ml_elm.hpp>
#include <celm/models/pcanet.hpp>
#include <celm/models/solved_filters.hpp>
#include <celm/models/stacks.hpp>

#include "registry/builtin.hpp"

namespace celm {

void enrol_published_models(Registry& registry) {
  enrol<Architecture, Elm, KernelElm, MlElm, HElm>(registry);
  enrol<Architecture, ElmLrf, ElmHlrf, MsElmLrf, MlElmLrf, ElmArf, ElmMaerf, MixedFilters, ShallowConv>(registry);
  enrol<Architecture, PcaNet, TwoDPcaNet, ElmAeNet, PcaNetElmAe, ElmCnn, CnnMlElm, NinElm, TargetProp>(registry);
  enrol<Architecture, R2ElmLrf, R2Celm, Ensemble, Edlt>(registry);
}

}  // namespace celm
