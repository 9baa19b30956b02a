#include <celm/models/architecture.hpp>
#include <celm/models/impl/automatic.ipp>

#include "registry/builtin.hpp"

namespace celm {

const Registry& builtin_registry() {
  static const Registry registry = [] {
    Registry all;
    enrol_filter_banks(all);
    enrol_fixed_layers(all);
    enrol_learned_layers(all);
    enrol_table_layers(all);
    enrol_composite_layers(all);
    enrol_field_layers(all);
    enrol_published_models(all);
    enrol_field_models(all);
    enrol<Architecture, Auto, Best, Fast>(all);
    return all;
  }();
  return registry;
}

}  // namespace celm
