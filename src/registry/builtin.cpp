#include <celm/models/architecture.hpp>
#include <celm/models/automatic.hpp>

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
    enrol_composite_layers(all);
    enrol_published_models(all);
    enrol<Architecture, Auto, Best, Fast>(all);
    return all;
  }();
  return registry;
}

}  // namespace celm
