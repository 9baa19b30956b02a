#pragma once

#include <algorithm>
#include <functional>

#include <celm/core/types.hpp>

namespace celm {

/// How many threads celm's calls from this thread use: OpenMP's default, unless a `ThreadLimit` is alive.
int thread_count();

/// Sets `thread_count()` for this thread while it lives. A count of 0 changes nothing.
class ThreadLimit {
 public:
  explicit ThreadLimit(int count);
  ~ThreadLimit();
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;

 private:
  int previous_;
};

/// Runs task(0) ... task(count - 1) on celm's threads, and rethrows the first exception. Inside a task it runs
/// serially. Callers cut their work by its size and never by the thread count, so results do not depend on it.
void parallel_for(Index count, const std::function<void(Index)>& task);

/// Runs task(first, length) on consecutive ranges of at most `step` that cover [0, count).
template <class Task>
void parallel_ranges(Index count, Index step, const Task& task) {
  parallel_for(divide_up(count, step), [&](Index i) { task(i * step, std::min(step, count - i * step)); });
}

}  // namespace celm
