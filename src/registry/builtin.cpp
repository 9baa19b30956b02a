#include <celm/models/architecture.hpp>
#include <celm/models/automatic.hpp>
#include <celm/models/elm.hpp>
#include <celm/models/elm_lrf.hpp>
#include <celm/models/ml_elm.hpp>

#include "registry/builtin.hpp"

namespace celm {

template Assembler assembler_of(const Fast&);
template Assembler assembler_of(const Auto&);
template Assembler assembler_of(const Best&);

const Registry& builtin_registry() {
  static const Registry registry = [] {
    Registry all;
    enrol_filter_banks(all);
    enrol_fixed_layers(all);
    enrol_learned_layers(all);
    enrol_table_layers(all);
    enrol<Architecture, Auto, Best, Fast, Elm, ElmLrf, KernelElm, MlElm, MlElmLrf>(all);
    return all;
  }();
  return registry;
}

}  // namespace celm
