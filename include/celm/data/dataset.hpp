#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include <celm/data/source.hpp>

namespace celm {

/// Samples with their classes.
struct Dataset {
  static constexpr Index max_classes = 10'000;

  Source samples{};
  std::vector<Index> labels{};         ///< each sample's place in `classes`
  std::vector<std::string> classes{};  ///< their names
  std::vector<double> weights{};       ///< of each sample in the fit; empty for all ones
  std::vector<Index> groups{};         ///< samples of one group never validate each other; empty for no groups

  /// Makes one class of each number that occurs, named by that number.
  template <class Numbers>
  static Dataset labelled(Source samples, const Numbers& numbers) {
    std::vector<Index> distinct(std::begin(numbers), std::end(numbers));
    std::ranges::sort(distinct);
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    Dataset data{.samples = std::move(samples)};
    for (const Index number : distinct) data.classes.push_back(std::to_string(number));
    for (const Index number : numbers)
      data.labels.push_back(std::ranges::lower_bound(distinct, number) - distinct.begin());
    data.validate();
    return data;
  }

  Index size() const { return samples.size(); }
  bool empty() const { return size() == 0; }
  const Shape& shape() const { return samples.shape(); }

  /// The same labels on the output of a fitted layer.
  template <class Layer>
  Dataset through(const Layer& layer) const {
    Dataset result = *this;
    result.samples = samples.through(layer);
    return result;
  }

  Dataset subset(const std::vector<Index>& indices) const {
    const auto pick = [&]<class Item>(const std::vector<Item>& all) {
      std::vector<Item> some;
      if (all.empty()) return some;
      for (const Index index : indices) some.push_back(all.at(index));
      return some;
    };
    return {samples.subset(indices), pick(labels), classes, pick(weights), pick(groups)};
  }

  /// Throws unless the lists agree with each other.
  void validate() const {
    const auto require_all = [&](Index count, const char* what) {
      if (count != size()) throw Error("there are ", size(), " samples but ", count, " ", what);
    };
    require_all(std::ssize(labels), "labels");
    if (!weights.empty()) require_all(std::ssize(weights), "weights");
    if (!groups.empty()) require_all(std::ssize(groups), "groups");
    if (std::ssize(classes) > max_classes) {
      throw Error("there are ", classes.size(), " classes, and the limit is ", max_classes);
    }
    for (Index i = 0; i < size(); ++i) {
      if (labels[i] < 0 || labels[i] >= std::ssize(classes)) {
        throw Error("sample ", i, " has label ", labels[i], ", but there are ", classes.size(), " class names");
      }
      if (!weights.empty() && (weights[i] < 0 || !std::isfinite(weights[i]))) {
        throw Error("sample ", i, " has weight ", weights[i], ", but weights must be finite and not negative");
      }
    }
  }
};

/// A data set's parts. Either may be empty.
struct Splits {
  Dataset train;
  Dataset test;
};

}  // namespace celm
