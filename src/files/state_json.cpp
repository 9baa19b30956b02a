#include "files/state_json.hpp"

namespace celm::files {

void add_state(const TrainingState& state, Container& container) {
  const FitOptions& options = state.options;
  Json& json = container.description["state"];
  json = {{"architecture", record_to_json(state.architecture)},
          {"lambda", options.lambda ? Json(*options.lambda) : Json()},
          {"intercept", options.intercept},
          {"solver", name_of(options.solver)},
          {"precision", name_of(options.precision)},
          {"seed", options.seed},
          {"max_bytes", options.max_bytes},
          {"tuning", record_to_json(to_record(options.tuning))},
          {"quantises", options.quantises},
          {"samples", state.samples},
          {"learned_from", state.learned_from},
          {"summed_in", name_of(state.precision)}};
  if (state.equations)
    json["equations"] = record_to_json(to_record(*state.equations), &container.tensors, "state.");
  container.samples = state.kept;
  if (!state.targets.empty()) container.tensors["state.targets"] = state.targets;
  add_list("state.labels", state.labels.to_vector(), container);
  add_list("state.weights", state.weights.to_vector(), container);
  add_list("state.groups", state.groups.to_vector(), container);
}

TrainingState read_state(const Container& container, const Registry& registry) {
  const Json& json = container.description.at("state");
  const auto text = [&](const char* key) { return json.at(key).get<std::string>(); };
  TrainingState state{.architecture = record_from_json(json.at("architecture")),
                      .options = {.intercept = json.at("intercept"),
                                  .solver = parse_name<Solver>(text("solver"), "solver"),
                                  .precision = parse_name<Precision>(text("precision"), "precision"),
                                  .seed = json.at("seed"),
                                  .max_bytes = json.at("max_bytes"),
                                  .keeps_state = true,
                                  .quantises = json.value("quantises", false)},
                      .samples = json.at("samples"),
                      .learned_from = json.at("learned_from"),
                      .precision = parse_name<Precision>(text("summed_in"), "precision"),
                      .kept = container.samples,
                      .labels = read_list<Index>("state.labels", container),
                      .weights = read_list<double>("state.weights", container),
                      .groups = read_list<Index>("state.groups", container)};
  if (!json.at("lambda").is_null()) state.options.lambda = json.at("lambda").get<double>();
  if (json.contains("tuning"))
    state.options.tuning = from_record<Tuning>(record_from_json(json.at("tuning")), registry);
  if (container.tensors.contains("state.targets")) state.targets = container.tensors.at("state.targets");
  if (json.contains("equations"))
    state.equations =
        from_record<NormalEquations>(record_from_json(json.at("equations"), container.tensors), registry);
  return state;
}

}  // namespace celm::files
