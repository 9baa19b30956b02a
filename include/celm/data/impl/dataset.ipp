#include <unordered_map>

#include <celm/data/dataset.hpp>

namespace celm {

Dataset Dataset::with_targets(Source samples, const Source& targets, std::vector<std::string> names) {
  const Index count = targets.shape().size();
  if (count > max_classes) throw Error("there are ", count, " targets, and the limit is ", max_classes);
  for (Index k = names.empty() ? 0 : count; k < count; ++k)
    names.push_back(count == 1 ? "target" : concat("target", k + 1));
  Dataset data{.samples = std::move(samples), .classes = std::move(names), .targets = targets};
  data.validate();
  return data;
}

Dataset Dataset::tagged(Source samples, const std::vector<std::vector<std::string>>& tags) {
  std::map<std::string, Index> places;
  for (const auto& some : tags) {
    for (const std::string& tag : some) places[tag];
  }
  if (places.empty()) throw Error("no sample has a tag");
  std::vector<std::string> names;
  for (auto& [tag, place] : places) {
    place = std::ssize(names);
    names.push_back(tag);
  }
  const auto read = [tags, places](Indices indices, auto out) {
    std::ranges::fill(out.values(), 0);
    for (Index i = 0; i < out.size; ++i) {
      for (const std::string& tag : tags[indices[i]]) out.sample(i)[places.at(tag)] = 1;
    }
  };
  return with_targets(std::move(samples), {std::ssize(tags), {std::ssize(names)}, read}, names);
}

Dataset Dataset::named(Source samples, const std::vector<std::string>& names) {
  const auto key = [](const std::string& name) {
    const bool is_number = name.find_first_not_of("0123456789") == std::string::npos;
    return std::tuple{!is_number, is_number ? name.size() : 0, std::string_view{name}};
  };
  std::unordered_map<std::string_view, Index> places;
  Dataset data{.samples = std::move(samples)};
  std::vector<Index> labels;  // in the order of first sight, until the classes are sorted
  labels.reserve(names.size());
  for (const std::string& name : names) {
    const auto [place, is_new] = places.try_emplace(name, std::ssize(places));
    if (is_new) data.classes.push_back(name);
    labels.push_back(place->second);
  }
  std::ranges::sort(data.classes, {}, key);
  std::vector<Index> ranks(places.size());
  for (Index k = 0; k < std::ssize(data.classes); ++k) ranks[places.at(data.classes[k])] = k;
  for (Index& label : labels) label = ranks[label];
  data.labels = std::move(labels);
  data.validate();
  return data;
}

Dataset Dataset::subset(const std::vector<Index>& indices) const {
  Dataset result{samples.subset(indices), pick(labels, indices), classes, pick(weights, indices),
                 pick(groups, indices)};
  if (has_targets()) result.targets = targets.subset(indices);
  result.columns = columns;
  result.team = team;
  result.homes = pick(homes, indices);
  result.origin = [named = origin, places = std::make_shared<const std::vector<Index>>(indices)](Index i) {
    return name(named, (*places)[i]);
  };
  return result;
}

Dataset Dataset::repeated(Index rounds) const {
  Dataset result = *this;
  result.samples = samples.repeated(rounds);
  if (has_targets()) result.targets = targets.repeated(rounds);
  result.labels = labels.repeated(rounds);
  result.weights = weights.repeated(rounds);
  result.groups = (groups.empty() ? PerSample<Index>{first_indices(size())} : groups).repeated(rounds);
  result.homes = homes.repeated(rounds);
  result.origin = [named = origin, count = size()](Index i) { return name(named, i % count); };
  result.is_kernel = false;
  return result;
}

void Dataset::validate() const {
  const auto require_all = [&](Index count, const char* what) {
    if (count != size()) throw Error("there are ", size(), " samples but ", count, " ", what);
  };
  require_all(has_targets() ? targets.size() : std::ssize(labels), has_targets() ? "rows of targets" : "labels");
  if (has_targets() && (!labels.empty() || targets.shape().size() != std::ssize(classes)))
    throw Error("targets of ", targets.shape(), " values need as many names and no labels");
  if (!weights.empty()) require_all(std::ssize(weights), "weights");
  if (!groups.empty()) require_all(std::ssize(groups), "groups");
  if (std::ssize(classes) > max_classes) {
    throw Error("there are ", classes.size(), " classes, and the limit is ", max_classes);
  }
  for (Index i = 0; i < size(); ++i) {
    if (!has_targets() && (labels[i] < 0 || labels[i] >= std::ssize(classes))) {
      throw Error("sample ", i, " has label ", labels[i], ", but there are ", classes.size(), " class names");
    }
    if (!weights.empty() && (weights[i] < 0 || !std::isfinite(weights[i]))) {
      throw Error("sample ", i, " has weight ", weights[i], ", but weights must be finite and not negative");
    }
  }
}

}  // namespace celm
