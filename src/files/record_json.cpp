#include "files/record_json.hpp"

namespace celm::files {
namespace {

Setting::Value setting_from_json(const std::string& name, const Json& value) {
  if (value.is_boolean()) return value.get<bool>();
  if (value.is_number_integer()) return value.get<Index>();
  if (value.is_number()) return value.get<double>();
  if (value.is_string()) return value.get<std::string>();
  throw Error("'", name, "' must be a number, a name, true, false or a list of parts");
}

}  // namespace

Json parse_json(std::string_view text) {
  static constexpr int max_depth = 64;
  const auto limit_depth = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
    if (depth > max_depth) throw Error("its JSON nests more than ", max_depth, " deep");
    return true;
  };
  try {
    return Json::parse(text, limit_depth, true, true);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw Error("its JSON is not valid:", message.substr(message.find(']') + 1));
  }
}

Json record_to_json(const Record& record, NamedWeights* tensors, const std::string& prefix) {
  Json json{{"type", record.type}};
  for (const Setting& setting : record.settings) {
    std::visit([&](const auto& value) { json[setting.name] = value; }, setting.value);
  }
  for (const auto& [name, parts] : record.parts) {
    Json list = Json::array();
    for (const Record& part : parts)
      list.push_back(record_to_json(part, tensors, concat(prefix, name, '.', list.size(), '.')));
    json[name] = std::move(list);
  }
  if (tensors == nullptr) return json;
  for (const auto& [name, weights] : record.state) {
    json["state"][name] = prefix + name;
    (*tensors)[prefix + name] = weights;
  }
  return json;
}

Record record_from_json(const Json& json, const NamedWeights& tensors) {
  if (!json.contains("type") || !json["type"].is_string())
    throw Error("each layer and filter bank needs a \"type\"");
  Record record{.type = json["type"]};
  for (const auto& [name, value] : json.items()) {
    if (name == "state") {
      for (const auto& [field, tensor] : value.items()) {
        const auto found = tensors.find(tensor.get<std::string>());
        if (found == tensors.end()) throw Error("there is no tensor ", tensor);
        record.state[field] = found->second;
      }
    } else if (value.is_array()) {
      std::vector<Record>& parts = record.parts[name];
      for (const Json& part : value) parts.push_back(record_from_json(part, tensors));
    } else if (name != "type") {
      record.settings.push_back({name, setting_from_json(name, value)});
    }
  }
  return record;
}

}  // namespace celm::files
