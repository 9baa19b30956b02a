#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <celm/core/types.hpp>

namespace celm {

/// The highest scores offered so far, with their places, as a heap. Places that are still empty are -1.
class Nearest {
 public:
  explicit Nearest(Index count) : heap_(count) { clear(); }

  void clear() { std::ranges::fill(heap_, std::pair{std::numeric_limits<float>::lowest(), Index{-1}}); }

  /// `first` is the place of the first score.
  template <Scalar T>
  void offer(std::span<const T> scores, Index first = 0) {
    constexpr Index run = 16;  // most runs hold nothing new, which a few vector comparisons show
    for (Index start = 0; start < std::ssize(scores); start += run) {
      if (start + run <= std::ssize(scores)) {
        const T least = heap_.front().first;
        int higher = 0;

#pragma GCC unroll 1
        for (Index j = 0; j < run; ++j) higher += static_cast<int>(scores[start + j] > least);
        if (higher == 0) continue;
      }
      for (Index j = start; j < std::min(start + run, std::ssize(scores)); ++j)
        keep_if_high(static_cast<float>(scores[j]), first + j);
    }
  }

  const auto& found() const { return heap_; }

 private:
  void keep_if_high(float score, Index place) {
    if (!(score > heap_.front().first)) return;
    std::ranges::pop_heap(heap_, std::greater{});
    heap_.back() = {score, place};
    std::ranges::push_heap(heap_, std::greater{});
  }

  std::vector<std::pair<float, Index>> heap_;
};

}  // namespace celm
