#pragma once

#include <map>
#include <string>

#include <nlohmann/json.hpp>

#include <celm/core/record.hpp>

namespace celm::files {

using Json = nlohmann::ordered_json;
using NamedWeights = std::map<std::string, Weights>;

/// Parses text that nests at most 64 deep, so that nothing that walks it can overflow the stack.
Json parse_json(std::string_view text);

/// An object with "type", a member for each setting and a list for each group of parts. If `tensors` is given, the
/// fitted state goes there under names that start with `prefix`, and a member "state" lists those names.
Json record_to_json(const Record& record, NamedWeights* tensors = nullptr, const std::string& prefix = "");

Record record_from_json(const Json& json, const NamedWeights& tensors = {});

}  // namespace celm::files
