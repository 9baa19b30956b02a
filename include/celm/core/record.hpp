#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

#include <celm/core/types.hpp>
#include <celm/core/weights.hpp>

namespace celm {

/// One option's value and, where it came from a live object, its documentation.
struct Setting {
  using Value = std::variant<bool, Index, double, std::string>;

  std::string name;
  Value value;
  std::string allowed{};
  std::string help{};

  std::string text() const {
    if (const bool* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
    return std::visit([](const auto& held) { return concat(held); }, value);
  }
};

/// A layer, a filter bank or a set of options as plain data: what model files and architecture files hold.
struct Record {
  std::string type{};
  std::vector<Setting> settings{};
  std::map<std::string, Weights> state{};
  std::map<std::string, std::vector<Record>> parts{};
};

}  // namespace celm
