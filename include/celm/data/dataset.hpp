#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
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
  std::function<std::string(Index)> origin{};  ///< where each sample came from, such as its file; may be empty
  bool is_kernel = false;                      ///< set by `Landmarks`, for the solver: see `Problem::is_kernel`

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

  /// Makes one class of each name that occurs. They are sorted, with shorter numbers first.
  static Dataset named(Source samples, const std::vector<std::string>& names) {
    const auto key = [](const std::string& name) {
      const bool is_number = name.find_first_not_of("0123456789") == std::string::npos;
      return std::tuple{!is_number, is_number ? name.size() : 0, std::string_view{name}};
    };
    Dataset data{.samples = std::move(samples), .classes = names};
    std::ranges::sort(data.classes, {}, key);
    data.classes.erase(std::unique(data.classes.begin(), data.classes.end()), data.classes.end());
    for (const std::string& name : names)
      data.labels.push_back(std::ranges::lower_bound(data.classes, key(name), {}, key) - data.classes.begin());
    data.validate();
    return data;
  }

  Index size() const { return samples.size(); }
  bool empty() const { return size() == 0; }
  const Shape& shape() const { return samples.shape(); }

  /// What to call a sample in messages and reports.
  std::string name_of(Index sample) const { return name(origin, sample); }

  double weight(Index sample) const { return weights.empty() ? 1 : weights[sample]; }
  Index group(Index sample) const { return groups.empty() ? sample : groups[sample]; }

  /// The same labels on the output of a fitted layer.
  template <class Layer>
  Dataset through(const Layer& layer) const {
    Dataset result = *this;
    result.samples = samples.through(layer);
    result.is_kernel = false;
    return result;
  }

  Dataset subset(const std::vector<Index>& indices) const {
    const auto pick = [&]<class Item>(const std::vector<Item>& all) {
      std::vector<Item> some;
      if (all.empty()) return some;
      for (const Index index : indices) some.push_back(all.at(index));
      return some;
    };
    Dataset result{samples.subset(indices), pick(labels), classes, pick(weights), pick(groups)};
    result.origin = [named = origin, places = std::make_shared<const std::vector<Index>>(indices)](Index i) {
      return name(named, (*places)[i]);
    };
    return result;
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

 private:
  static std::string name(const std::function<std::string(Index)>& names, Index sample) {
    return names ? names(sample) : concat("sample ", sample);
  }
};

/// A data set's parts. Either may be empty.
struct Splits {
  Dataset train;
  Dataset test;
};

}  // namespace celm
