#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include <celm/data/dataset.hpp>

namespace celm {

/// The same samples, labelled by their places in `known` followed by the classes that it lacks.
inline Dataset with_classes_after(const std::vector<std::string>& known, Dataset data) {
  data.validate();
  const std::vector<std::string> own = std::exchange(data.classes, known);
  std::vector<Index> places(own.size(), -1);
  for (Index& label : data.labels) {
    if (places[label] < 0) places[label] = std::ranges::find(data.classes, own[label]) - data.classes.begin();
    if (places[label] == std::ssize(data.classes)) data.classes.push_back(own[label]);
    label = places[label];
  }
  return data;
}

/// The samples of one data set and then of another. Classes are matched by name, and no group spans the two.
inline Dataset concatenate(const Dataset& first, const Dataset& second) {
  if (first.shape() != second.shape())
    throw Error("samples of ", second.shape(), " cannot join samples of ", first.shape());
  const Dataset more = with_classes_after(first.classes, second);
  const auto read = [a = first.samples, b = more.samples](Indices indices, auto out) {
    for (Index i = 0; i < out.size; ++i) {
      const bool is_first = indices[i] < a.size();
      const Index index = is_first ? indices[i] : indices[i] - a.size();
      (is_first ? a : b).read(Indices{&index, 1}, out.range(i, 1));
    }
  };
  Dataset all{.samples = first.samples.derive(first.size() + more.size(), first.shape(), read),
              .classes = more.classes};
  std::map<std::pair<const Dataset*, Index>, Index> numbers;
  for (const Dataset* part : {&first, &more}) {
    for (Index i = 0; i < part->size(); ++i) {
      all.labels.push_back(part->labels[i]);
      if (!first.weights.empty() || !more.weights.empty()) all.weights.push_back(part->weight(i));
      if (!first.groups.empty() || !more.groups.empty())
        all.groups.push_back(numbers.try_emplace({part, part->group(i)}, std::ssize(numbers)).first->second);
    }
  }
  return all;
}

}  // namespace celm
