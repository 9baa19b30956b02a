#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <celm/core/team.hpp>
#include <celm/data/per_sample.hpp>
#include <celm/data/source.hpp>

namespace celm {

/// The items at those places. An empty list stays empty.
template <class List>
std::vector<typename List::value_type> pick(const List& all, Indices indices) {
  std::vector<typename List::value_type> some;
  if (all.empty()) return some;
  some.reserve(indices.size());
  for (const Index index : indices) {
    if (index < 0 || index >= std::ssize(all)) throw Error("there is no item ", index, " among ", all.size());
    some.push_back(all[index]);
  }
  return some;
}

/// Samples with their classes, or with numbers to predict.
struct Dataset {
  static constexpr Index max_classes = 10'000;

  Source samples{};
  PerSample<Index> labels{};           ///< each sample's place in `classes`
  std::vector<std::string> classes{};  ///< their names, or those of the targets' columns
  PerSample<double> weights{};         ///< of each sample in the fit; empty for all ones
  PerSample<Index> groups{};           ///< samples of one group never validate each other; empty for no groups
  std::function<std::string(Index)> origin{};  ///< where each sample came from, such as its file; may be empty
  bool is_kernel = false;                      ///< set by a last layer, for the solver: see `Problem::is_kernel`
  Source targets{};                            ///< the numbers to predict, in place of labels
  std::vector<std::string> columns{};          ///< the names of a sample's values, if a table's header gave them
  Team team{};                                 ///< this and the next: see `with_all_shares`
  PerSample<int> homes{};                      ///< the rank that holds each sample

  /// For regression: a row of numbers for each sample. Its columns are called `target`, or `target1` and so on,
  /// unless they are named.
  static Dataset with_targets(Source samples, const Source& targets, std::vector<std::string> names = {});

  /// For multi-label classification: any number of names for each sample. A target is 1 where it has that name.
  static Dataset tagged(Source samples, const std::vector<std::vector<std::string>>& tags);

  /// Makes one class of each number that occurs, named by that number.
  template <class Numbers>
  static Dataset labelled(Source samples, const Numbers& numbers) {
    std::map<Index, Index> places;
    for (const Index number : numbers) places[number];
    Dataset data{.samples = std::move(samples)};
    for (auto& [number, place] : places) {
      place = std::ssize(data.classes);
      data.classes.push_back(std::to_string(number));
    }
    data.labels.edit().reserve(std::size(numbers));
    for (const Index number : numbers) data.labels.push_back(places[number]);
    data.validate();
    return data;
  }

  /// Makes one class of each name that occurs. They are sorted, with shorter numbers first.
  static Dataset named(Source samples, const std::vector<std::string>& names);

  Index size() const { return samples.size(); }
  bool has_targets() const { return targets.size() > 0; }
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

  Dataset subset(const std::vector<Index>& indices) const;

  /// All samples, `rounds` times over. The copies of one sample are in one group.
  Dataset repeated(Index rounds) const;

  /// As `validate`, and throws if there are targets in place of labels. `user` names who asks.
  void require_labels(std::string_view user) const {
    if (has_targets())
      throw UsageError(user, " needs samples of one class each, and these have numbers as targets");
    validate();
  }

  /// Throws unless the lists agree with each other.
  void validate() const;

 private:
  static std::string name(const std::function<std::string(Index)>& names, Index sample) {
    return names ? names(sample) : concat("sample ", sample);
  }
};

/// Groups of samples with equal keys: each gets the place of the first one like it.
template <class Keys>
std::vector<Index> number_alike(const Keys& keys) {
  std::map<typename Keys::value_type, Index> firsts;
  std::vector<Index> numbers(keys.size());
  for (Index i = 0; i < std::ssize(keys); ++i) numbers[i] = firsts.try_emplace(keys[i], i).first->second;
  return numbers;
}

/// A data set's parts. Either may be empty.
struct Splits {
  Dataset train;
  Dataset test;
};

}  // namespace celm
