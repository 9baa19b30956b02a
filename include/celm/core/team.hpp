#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <celm/core/types.hpp>

namespace celm {

namespace detail {
class Link;
}

/// Processes that train one model together. Each runs the same program, and so makes the same calls here in the
/// same order. Copies stand for the same team.
class Team {
 public:
  /// This process alone.
  Team() = default;

  /// All ranks of the MPI job. MPI is started, and ended with the last copy, unless the program has started it,
  /// which it must do with MPI_THREAD_MULTIPLE. A build without MPI says so.
  static Team world();

  int rank() const;
  int size() const;

  /// Runs the work on each rank. If it throws on any, it throws on all, with that message, and none is left
  /// waiting.
  void together(const std::function<void()>& work) const;

  // The rest is for work inside `together`.

  /// What each rank gave.
  std::vector<std::string> exchange(const std::string& own) const;

  /// Replaces the values by their sums over the ranks, which are the same on all to the last bit.
  template <Scalar T>
  void sum(std::span<T> values) const;

  /// Throws if another rank has failed. Long work calls this now and then.
  void stop_if_failed() const;

  /// The least that any rank allows. One that gives 0 allows its part of what is free on its host.
  Index agreed_memory(Index own) const;

  using Ask = std::function<std::string(int rank, const std::string& request)>;

  /// As `together`, while another thread answers the requests that the work of other ranks makes with `Ask`.
  void serving(const std::function<std::string(const std::string& request)>& answer,
               const std::function<void(const Ask&)>& work) const;

 private:
  std::shared_ptr<detail::Link> link_;
};

}  // namespace celm
