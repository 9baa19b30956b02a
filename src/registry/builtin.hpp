#pragma once

#include <celm/core/registry.hpp>

namespace celm {

template <class Part, class... Types>
void enrol(Registry& registry) {
  (Part::template enrol<Types>(registry), ...);
}

void enrol_filter_banks(Registry& registry);
void enrol_fixed_layers(Registry& registry);
void enrol_learned_layers(Registry& registry);
void enrol_table_layers(Registry& registry);
void enrol_composite_layers(Registry& registry);
void enrol_field_layers(Registry& registry);
void enrol_published_models(Registry& registry);
void enrol_field_models(Registry& registry);

}  // namespace celm
