#pragma once

#include <any>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <celm/core/record.hpp>
#include <celm/core/spelling.hpp>

namespace celm {

/// The layers, filter banks and models that a file or a command may name.
/// Copy `builtin_registry()` and add your own with `Layer::enrol` and `FilterBank::enrol`.
class Registry {
 public:
  template <class Part>
  using Factory = std::function<Part(const Record&, const Registry&)>;

  /// Where to look for a file that a layer names, such as a backbone. If it is empty, names stay as they are.
  std::function<std::filesystem::path(const std::filesystem::path&)> locate;

  /// A copy that, unless it has a rule of its own, looks for a missing file in the folder of that one.
  Registry beside(const std::filesystem::path& file) const {
    Registry result = *this;
    if (locate) return result;
    result.locate = [folder = file.parent_path()](const std::filesystem::path& named) {
      std::error_code missing;
      const std::filesystem::path near = folder / named.filename();
      return !exists(named, missing) && exists(near, missing) ? near : named;
    };
    return result;
  }

  template <class Part>
  void add(std::string_view type, Factory<Part> factory) {
    factories_[{std::string{Part::kind}, std::string{type}}] = std::move(factory);
  }

  /// The type names of one kind, in alphabetical order.
  template <class Part>
  std::vector<std::string> types() const {
    std::vector<std::string> names;
    for (const auto& entry : factories_) {
      if (entry.first.first == Part::kind) names.push_back(entry.first.second);
    }
    return names;
  }

  template <class Part>
  Part restore(const Record& record) const {
    const auto found = factories_.find({std::string{Part::kind}, record.type});
    if (found == factories_.end()) {
      throw UsageError("there is no ", Part::kind, " called '", record.type, "'",
                       suggestion(record.type, types<Part>()), "; there are ", join(types<Part>()));
    }
    return std::any_cast<const Factory<Part>&>(found->second)(record, *this);
  }

 private:
  std::map<std::pair<std::string, std::string>, std::any> factories_;  // by kind and type
};

/// Every layer, filter bank and model that celm ships.
const Registry& builtin_registry();

}  // namespace celm
