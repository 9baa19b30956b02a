#include <algorithm>
#include <array>
#include <limits>
#include <thread>
#include <utility>

#include <unistd.h>

#include <celm/core/error.hpp>
#include <celm/core/memory.hpp>
#include <celm/core/team.hpp>

#include "ranks/link.hpp"

namespace celm {
namespace {

// Each message starts with one of these.
constexpr char is_fine = '+';
constexpr char has_failed = '-';
constexpr char was_misused = '?';

/// For the exception that is being handled.
std::string failure_message(int rank) try { throw; } catch (const UsageError& error) {
  return concat(was_misused, error.what());
} catch (const std::exception& error) {
  return concat(has_failed, "rank ", rank, ": ", error.what());
} catch (...) {
  return concat(has_failed, "rank ", rank, " stopped");
}

std::string opened(const std::string& message) {
  if (message.front() == was_misused) throw UsageError(message.substr(1));
  if (message.front() == has_failed) throw Error(message.substr(1));
  return message.substr(1);
}

}  // namespace

Team Team::world() {
  Team team;
  team.link_ = detail::Link::open();
  return team;
}

int Team::rank() const { return link_ ? link_->rank : 0; }
int Team::size() const { return link_ ? link_->size : 1; }

// All that needs every rank starts with an exchange. A rank that fails joins the next one, whichever that is.
void Team::together(const std::function<void()>& work) const {
  if (size() == 1) return work();
  link_->all_know_of_failure = false;
  try {
    work();
  } catch (...) {
    if (!std::exchange(link_->all_know_of_failure, true)) link_->gather(failure_message(rank()));
    throw;
  }
  exchange("");
}

std::vector<std::string> Team::exchange(const std::string& own) const {
  if (size() == 1) return {own};
  std::vector<std::string> all = link_->gather(is_fine + own);
  link_->all_know_of_failure =
      std::ranges::any_of(all, [](const std::string& message) { return message.front() != is_fine; });
  std::ranges::transform(all, all.begin(), opened);
  return all;
}

template <Scalar T>
void Team::sum(std::span<T> values) const {
  const std::vector<std::string> sizes = exchange(std::to_string(values.size_bytes()));
  if (std::ranges::count(sizes, sizes.front()) != size())
    throw Error("the ranks are fitting different models: give them all the same options");
  if (size() > 1) link_->sum(values);
}

template void Team::sum(std::span<float>) const;
template void Team::sum(std::span<double>) const;

void Team::stop_if_failed() const {
  if (size() > 1 && link_->is_warned) exchange("");
}

Index Team::agreed_memory(Index own) const {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  const Index neighbours = std::ranges::count(exchange(host.data()), host.data());
  Index least = std::numeric_limits<Index>::max();
  for (const std::string& text : exchange(std::to_string(own > 0 ? own : available_memory() / neighbours)))
    least = std::min<Index>(least, std::stol(text));
  return std::max<Index>(least, 1);
}

void Team::serving(const std::function<std::string(const std::string&)>& answer,
                   const std::function<void(const Ask&)>& work) const {
  if (size() == 1) return work([&](int /*rank*/, const std::string& request) { return answer(request); });
  const auto reply = [&](const std::string& request) -> std::string {
    if (request.front() != is_fine) link_->is_warned = true;
    try {
      return is_fine + (request.front() == is_fine ? answer(request.substr(1)) : "");
    } catch (...) {
      return failure_message(rank());
    }
  };
  link_->is_warned = false;
  const std::jthread server{[&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      if (!link_->answer_one(reply)) std::this_thread::sleep_for(std::chrono::microseconds{500});
    }
  }};
  together([&] {
    try {
      work([&](int other, const std::string& request) { return opened(link_->ask(other, is_fine + request)); });
    } catch (...) {
      for (int other = 0; other < size() && !link_->all_know_of_failure; ++other) link_->ask(other, {has_failed});
      throw;
    }
  });
}

}  // namespace celm
