#pragma once

#include <algorithm>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <vector>

#include <celm/core/types.hpp>

namespace celm {

/// A value for each sample, such as its label. It reads like a vector and is made from one, but copies and
/// repetitions share their values, so that millions of samples cost one list however many layers pass them on.
template <class Value>
class PerSample {
 public:
  using value_type = Value;

  struct Iterator {
    using iterator_category = std::forward_iterator_tag;
    using value_type = Value;
    using difference_type = Index;
    using pointer = const Value*;
    using reference = const Value&;

    const PerSample* list = nullptr;
    Index place = 0;

    const Value& operator*() const { return (*list)[place]; }
    Iterator& operator++() { return *this = {list, place + 1}; }
    Iterator operator++(int) { return {list, place++}; }
    bool operator==(const Iterator&) const = default;
  };
  using const_iterator = Iterator;

  PerSample() = default;
  PerSample(std::vector<Value> values) : values_(std::make_shared<std::vector<Value>>(std::move(values))) {}
  PerSample(std::initializer_list<Value> values) : PerSample(std::vector<Value>(values)) {}

  std::size_t size() const { return values_ ? values_->size() * rounds_ : 0; }
  bool empty() const { return size() == 0; }
  const Value& operator[](Index sample) const {
    return (*values_)[rounds_ == 1 ? sample : sample % std::ssize(*values_)];
  }
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, std::ssize(*this)}; }
  friend bool operator==(const PerSample& a, const PerSample& b) { return std::ranges::equal(a, b); }

  std::vector<Value> to_vector() const { return {begin(), end()}; }

  /// All the values, `rounds` times over.
  PerSample repeated(Index rounds) const {
    PerSample result = *this;
    result.rounds_ *= rounds;
    return result;
  }

  /// The values, now shared with no other list. Change them before this one is copied again.
  std::vector<Value>& edit() {
    if (values_.use_count() != 1 || rounds_ != 1) *this = to_vector();
    return *values_;
  }

  void push_back(Value value) { edit().push_back(value); }

 private:
  std::shared_ptr<std::vector<Value>> values_;
  Index rounds_ = 1;
};

}  // namespace celm
