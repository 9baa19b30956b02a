#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace celm::detail {

/// How the ranks of a `Team` reach each other.
class Link {
 public:
  static std::shared_ptr<Link> open();

  virtual ~Link() = default;

  virtual std::vector<std::string> gather(const std::string& own) = 0;
  virtual void sum(std::span<float> values) = 0;
  virtual void sum(std::span<double> values) = 0;

  /// Waits for the answer. From any thread.
  virtual std::string ask(int other, const std::string& request) = 0;

  /// Answers one request. False if none is waiting.
  virtual bool answer_one(const std::function<std::string(const std::string&)>& answer) = 0;

  int rank = 0;
  int size = 1;
  std::atomic<bool> is_warned = false;  ///< that another rank waits with a failure
  bool all_know_of_failure = false;     ///< since the last exchange
};

}  // namespace celm::detail
