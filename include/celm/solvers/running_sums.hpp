#pragma once

#include <array>

#include <celm/backend/symmetric.hpp>
#include <celm/core/checkpoint.hpp>
#include <celm/core/context.hpp>
#include <celm/core/random.hpp>
#include <celm/solvers/problem.hpp>

namespace celm {

/// What the primal form adds up over its rows. Ranks each add their own rows and then pool the sums, and a
/// checkpoint keeps them part of the way.
template <Scalar T>
struct RunningSums {
  backend::SymmetricMatrix<T> gram;
  std::vector<double> rounding;  ///< the squared rounding errors in each column
  double target_squares = 0;

  // Of the present pass.
  Index done = 0;
  std::vector<std::uint8_t> is_outlier;

  /// Begins a pass, and returns this rank's rows of it in the order to add them. `pilot` is a fingerprint of the
  /// features of the first look.
  Indices begin(const Problem& problem, Indices rows, std::uint64_t pilot, const Context& context) {
    const Team& team = problem.team;
    if (const std::vector<std::string> all = team.exchange(concat(pilot, fingerprint(rows)));
        std::ranges::count(all, all.front()) != team.size())
      throw Error(
          "the ranks compute different features. They need the same options and build, and the same kind of CPU");
    if (team.size() > 1 || !problem.weights.empty()) {
      own_rows_.clear();
      std::ranges::copy_if(rows, std::back_inserter(own_rows_),
                           [&](Index row) { return team.size() == 1 || problem.homes[row] == team.rank(); });
      // A rounded block shares its scales, so it takes rows of like weight.
      if (!problem.weights.empty())
        std::ranges::stable_sort(own_rows_, {}, [&](Index row) { return problem.weight(row); });
      rows = own_rows_;
    }
    if (team.rank() > 0) {  // rank 0 goes on from the earlier passes of all
      gram.scale(0);
      std::ranges::fill(rounding, 0);
      target_squares = 0;
    }
    done = 0;
    is_outlier.assign(rows.size(), 0);

    key_ = fingerprint(std::array{key_, pilot, fingerprint(rows), static_cast<std::uint64_t>(problem.intercept),
                                  static_cast<std::uint64_t>(team.rank())});
    if (problem.checkpoint != nullptr && problem.checkpoint->restore(key_, parts()))
      context.remark("went on from a checkpoint after ", done, " rows");
    return rows;
  }

  void advance(const Problem& problem, Index rows) {
    done += rows;
    if (problem.checkpoint != nullptr) problem.checkpoint->keep(key_, parts());
    problem.team.stop_if_failed();
  }

  void end(const Problem& problem) {
    problem.team.sum(gram.values());
    problem.team.sum(std::span{rounding});
    problem.team.sum(std::span<double>{&target_squares, 1});
  }

 private:
  std::array<std::span<std::byte>, 5> parts() {
    return {std::as_writable_bytes(gram.values()), std::as_writable_bytes(std::span{rounding}),
            std::as_writable_bytes(std::span{&target_squares, 1}), std::as_writable_bytes(std::span{&done, 1}),
            std::as_writable_bytes(std::span{is_outlier})};
  }

  std::uint64_t key_ = 0;
  std::vector<Index> own_rows_;
};

}  // namespace celm
