#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <celm/backend/rounded_block.hpp>
#include <celm/solvers/pilot.hpp>
#include <celm/solvers/problem.hpp>

namespace celm {

/// The weighted, centred features of all rows, held in blocks of columns. As many blocks as fit in memory are kept;
/// if that is not all, every pass computes the features again for each such slab.
///
/// A row of a block shares one scale when it is rounded, so columns of like size go together.
template <class Block>
class ColumnBlocks {
 public:
  using T = Block::Value;
  static constexpr Index max_depth = backend::RoundedBlock::max_depth;

  /// What one block takes: the least memory that will do.
  static double least_bytes(Index rows, Index width) {
    return static_cast<double>(rows * std::min(width, max_depth) * Block::bytes_per_value);
  }

  /// `memory` is the room for blocks beyond the first.
  ColumnBlocks(const Problem& problem, Indices rows, const Pilot<T>& pilot, double memory, const Context& context)
      : problem_(problem),
        rows_(rows),
        context_(context),
        centre_(pilot.centre),
        columns_(first_indices(problem.width())) {
    Tensor<T> squares(1, problem.width());
    for (Index i = 0; i < pilot.rows.rows(); ++i) map(squares.values()) += map(pilot.rows.view().row(i)).square();
    std::ranges::stable_sort(columns_, std::greater{}, [&](Index column) { return squares[column]; });

    const T median = squares[columns_[problem.width() / 2]];
    for (Index i = 0; i < problem.width(); ++i) {
      const bool follows_giants =
          i > 0 && squares[columns_[starts_.back()]] > 64 * std::max(squares[columns_[i]], median) && median > 0;
      if (i == 0 || i - starts_.back() == max_depth || follows_giants) starts_.push_back(i);
    }
    starts_.push_back(problem.width());
    for (Index b = 0; b < block_count(); ++b)
      std::sort(columns_.begin() + starts_[b], columns_.begin() + starts_[b + 1]);
    slab_size_ = 1 + static_cast<Index>(memory / least_bytes(std::ssize(rows), problem.width()));
  }

  const Tensor<T>& centre() const { return centre_; }

  /// Calls task(block, its columns) on each block in turn.
  template <class Task>
  void for_each(std::string_view stage, const Task& task) {
    for (Index b = 0; b < block_count(); ++b) {
      if (b < slab_start_ || b >= slab_start_ + std::ssize(slab_)) load_slab(b);
      context_.report(stage, b, block_count());
      task(std::as_const(slab_[b - slab_start_]), columns(b));
    }
  }

 private:
  Index block_count() const { return std::ssize(starts_) - 1; }
  Indices columns(Index block) const {
    return Indices{columns_}.subspan(starts_[block], starts_[block + 1] - starts_[block]);
  }

  void load_slab(Index start) {
    slab_.clear();
    slab_start_ = start;
    for (Index b = start; b < std::min(start + slab_size_, block_count()); ++b) {
      slab_.emplace_back(std::ssize(rows_), std::ssize(columns(b)));
    }
    constexpr Index rows_between_reports = 4096;
    for (Index top = 0; top < std::ssize(rows_); top += rows_between_reports) {
      context_.report("features", top, std::ssize(rows_));
      const Indices rows = rows_.subspan(top, std::min(rows_between_reports, std::ssize(rows_) - top));
      problem_.visit_centred(
          rows, centre_, [&](Index first, MatrixView<T> chunk, auto /*squares*/) { store(top + first, chunk); });
    }
  }

  void store(Index first, ConstView<T> chunk) {
    std::vector<T> picked(max_depth);
    for (Index i = 0; i < chunk.rows; ++i) {
      const T* const row = chunk.row(i).data();
      for (Index b = 0; b < std::ssize(slab_); ++b) {
        std::ranges::transform(columns(slab_start_ + b), picked.begin(),
                               [row](Index column) { return row[column]; });
        slab_[b].set_rows(first + i, {picked.data(), 1, slab_[b].depth()});
      }
    }
  }

  const Problem& problem_;
  Indices rows_;
  const Context& context_;
  Tensor<T> centre_;
  std::vector<Index> columns_;  // block after block
  std::vector<Index> starts_;   // of each block in `columns_`, and the end
  Index slab_size_ = 1;
  Index slab_start_ = 0;
  std::vector<Block> slab_;
};

}  // namespace celm
