#include <atomic>
#include <exception>

#include <omp.h>

#include <celm/core/error.hpp>
#include <celm/core/parallel.hpp>

namespace celm {
namespace {

constexpr int max_threads = 1024;
thread_local int thread_limit = 0;

}  // namespace

int thread_count() {
  if (omp_in_parallel() != 0) return 1;
  return thread_limit > 0 ? thread_limit : omp_get_max_threads();
}

ThreadLimit::ThreadLimit(int count) : previous_(thread_limit) {
  if (count < 0 || count > max_threads)
    throw UsageError("threads is ", count, " but must be from 0 to ", max_threads);
  if (count > 0) thread_limit = count;
}

ThreadLimit::~ThreadLimit() { thread_limit = previous_; }

void parallel_for(Index count, const std::function<void(Index)>& task) {
  const int threads = thread_count();
  if (threads == 1 || count <= 1) {
    for (Index i = 0; i < count; ++i) task(i);
    return;
  }
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (Index i = 0; i < count; ++i) {
    if (failed) continue;
    try {
      task(i);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace celm
