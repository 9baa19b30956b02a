#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include <celm/data/dataset.hpp>

namespace celm {

/// The same samples, labelled by their places in `known` followed by the classes that it lacks. Targets must have
/// just those names.
inline Dataset with_classes_after(const std::vector<std::string>& known, Dataset data) {
  data.validate();
  if (data.has_targets() && data.classes != known)
    throw Error("the targets are ", join(data.classes), ", where ", join(known), " are needed");
  const std::vector<std::string> own = std::exchange(data.classes, known);
  std::vector<Index> places(own.size(), -1);
  for (Index& label : data.labels.edit()) {
    if (places[label] < 0) places[label] = std::ranges::find(data.classes, own[label]) - data.classes.begin();
    if (places[label] == std::ssize(data.classes)) data.classes.push_back(own[label]);
    label = places[label];
  }
  return data;
}

/// The samples of one source and then of another.
inline Source concatenate(const Source& first, const Source& second) {
  if (first.shape() != second.shape())
    throw Error("samples of ", second.shape(), " cannot join samples of ", first.shape());
  return first.derive(first.size() + second.size(), first.shape(), [first, second](Indices indices, auto out) {
    std::vector<Index> run;  // of neighbours from one side
    for (Index i = 0; i < out.size; i += std::ssize(run)) {
      const bool is_first = indices[i] < first.size();
      run.clear();
      for (Index k = i; k < out.size && (indices[k] < first.size()) == is_first; ++k)
        run.push_back(indices[k] - (is_first ? 0 : first.size()));
      (is_first ? first : second).read(run, out.range(i, std::ssize(run)));
    }
  });
}

/// The samples of one data set and then of another. Classes are matched by name, and no group spans the two.
inline Dataset concatenate(const Dataset& first, const Dataset& second) {
  if (first.has_targets() != second.has_targets())
    throw Error("samples with classes cannot join samples with targets");
  const Dataset more = with_classes_after(first.classes, second);
  Dataset all{.samples = concatenate(first.samples, more.samples), .labels = first.labels, .classes = more.classes};
  std::ranges::copy(more.labels, std::back_inserter(all.labels));
  if (first.has_targets()) all.targets = concatenate(first.targets, more.targets);
  std::vector<std::pair<bool, Index>> groups;
  for (const Dataset* part : {&first, &more}) {
    for (Index i = 0; i < part->size(); ++i) {
      if (!first.weights.empty() || !more.weights.empty()) all.weights.push_back(part->weight(i));
      if (!first.groups.empty() || !more.groups.empty()) groups.emplace_back(part == &first, part->group(i));
    }
  }
  all.groups = number_alike(groups);
  return all;
}

/// Adds samples that have no label, for the solver's `manifold` term and for layers that learn without labels.
/// They get the first sample's label or targets, and a weight of zero.
inline Dataset with_unlabelled(const Dataset& data, const Source& samples) {
  Dataset more = data.subset(std::vector<Index>(samples.size(), 0));
  more.samples = samples;
  more.weights = std::vector<double>(samples.size());
  more.groups = {};
  return concatenate(data, more);
}

}  // namespace celm
