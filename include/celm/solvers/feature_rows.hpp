#pragma once

#include <atomic>
#include <variant>

#include <celm/backend/products.hpp>
#include <celm/backend/sparse.hpp>
#include <celm/core/context.hpp>
#include <celm/solvers/pilot.hpp>

namespace celm {

/// The share of zeros among the features of the last few rows.
inline double share_of_zeros(const Problem& problem, Indices rows) {
  const Tensor<float> some = problem.features.gather(rows.last(std::min<std::size_t>(rows.size(), 16)));
  return static_cast<double>(std::ranges::count(some.values(), 0)) / static_cast<double>(some.size());
}

/// The matrix Z with the rows sqrt(w) (h - centre), known only by its products. It is held in chunks of rows as far
/// as memory allows, and each pass computes the other chunks again. Features that are mostly zeros are held
/// compressed, and have the origin as their centre.
template <Scalar T>
class FeatureRows {
 public:
  static constexpr double sparse_share = 0.75;

  /// `memory` is the room for chunks.
  FeatureRows(const Problem& problem, Indices rows, double memory, const Context& context)
      : problem_(problem),
        rows_(rows),
        is_sparse_(share_of_zeros(problem, rows) > sparse_share),
        centre_(Pilot<T>{problem.features, rows.last(std::min<std::size_t>(rows.size(), 64)),
                         problem.intercept && !is_sparse_}
                    .centre),
        chunk_rows_(is_sparse_ ? std::min(divide_up(std::ssize(rows), max_parts), Sparse::max_rows) : 96),
        chunks_(divide_up(std::ssize(rows), chunk_rows_)) {
    constexpr Index chunks_between_reports = 64;
    std::atomic<Index> held = 0;
    const auto has_room = [&] { return static_cast<double>(held) < memory; };
    for (Index top = 0; top < std::ssize(chunks_) && has_room(); top += chunks_between_reports) {
      context.report("features", top, std::ssize(chunks_));
      parallel_for(std::min(chunks_between_reports, std::ssize(chunks_) - top), [&](Index c) {
        if (has_room()) held += bytes_of(chunks_[top + c].emplace(compute(top + c)));
      });
    }
    claim_ = context.claim_memory(static_cast<double>(held));
  }

  const Tensor<T>& centre() const { return centre_; }

  /// ZX.
  Tensor<double> times(const Tensor<double>& x) const {
    const Tensor<T> factor = padded(x);
    auto result = Tensor<double>::uninitialized({std::ssize(rows_), x.cols()});
    for_each_chunk([&](Index /*part*/, Index first, const Chunk& chunk) {
      copy(product(chunk, factor).view().col_range(0, x.cols()), result.view().row_range(first, chunk_rows_));
    });
    return result;
  }

  /// Z^T Y.
  Tensor<double> transposed_times(const Tensor<double>& y) const {
    return sum_transposed(y.cols(), [&](Index first, const Chunk& /*chunk*/) {
      return padded(y.view().row_range(first, chunk_rows_));
    });
  }

  /// Z^T Y in one pass, where Y is ZX after adjust(first row, some rows of it).
  template <class Adjust>
  Tensor<double> round_trip(const Tensor<double>& x, const Adjust& adjust) const {
    const Tensor<T> factor = padded(x);
    return sum_transposed(x.cols(), [&](Index first, const Chunk& chunk) {
      Tensor<T> y = product(chunk, factor);
      adjust(first, y.view().col_range(0, x.cols()));
      return y;
    });
  }

 private:
  using Sparse = backend::SparseBlock<T>;
  using Chunk = std::variant<Tensor<T>, Sparse>;
  static constexpr Index max_parts = 16;  // separate sums, for threads to share

  Chunk compute(Index chunk) const {
    const Indices rest = rows_.subspan(chunk * chunk_rows_);
    const Indices own = rest.first(std::min(chunk_rows_, std::ssize(rest)));
    if (!is_sparse_) return problem_.gather_centred(own, centre_);
    const Index step = divide_up(Index{1} << 16, problem_.width());
    return Sparse{std::ssize(own), problem_.width(), [&](Index first) {
                    return problem_.gather_centred(own.subspan(first, std::min(step, std::ssize(own) - first)),
                                                   centre_);
                  }};
  }

  Index bytes_of(const Chunk& chunk) const {
    return is_sparse_ ? std::get<Sparse>(chunk).bytes() : std::get<Tensor<T>>(chunk).size() * Index{sizeof(T)};
  }

  Index padded_cols(Index cols) const { return is_sparse_ ? round_up(cols, Sparse::column_multiple) : cols; }

  Tensor<T> padded(ConstView<double> matrix) const {
    Tensor<T> result(matrix.rows, padded_cols(matrix.cols));
    copy(matrix, result.view());
    return result;
  }

  Tensor<T> product(const Chunk& chunk, const Tensor<T>& factor) const {
    if (!is_sparse_) return backend::product<T>(std::get<Tensor<T>>(chunk), factor);
    Tensor<T> result(std::get<Sparse>(chunk).rows, factor.cols());
    backend::add_product(std::get<Sparse>(chunk), factor, result.view());
    return result;
  }

  Index parts() const { return std::min(max_parts, std::ssize(chunks_)); }

  /// Calls task(part, first row, chunk). One part's chunks come one after another.
  template <class Task>
  void for_each_chunk(const Task& task) const {
    parallel_for(parts(), [&](Index part) {
      for (Index c = part; c < std::ssize(chunks_); c += parts()) {
        if (chunks_[c]) {
          task(part, c * chunk_rows_, *chunks_[c]);
        } else {
          task(part, c * chunk_rows_, compute(c));
        }
      }
    });
  }

  /// The sum over chunks of their transposes times factor_of(first row, chunk).
  template <class FactorOf>
  Tensor<double> sum_transposed(Index cols, const FactorOf& factor_of) const {
    std::vector<Tensor<T>> sums(parts());
    for_each_chunk([&](Index part, Index first, const Chunk& chunk) {
      if (sums[part].size() == 0) sums[part] = Tensor<T>(problem_.width(), padded_cols(cols));
      const Tensor<T> y = factor_of(first, chunk);
      if (is_sparse_) {
        backend::add_transposed(std::get<Sparse>(chunk), y, sums[part].view());
      } else {
        backend::multiply<T>(backend::transposed(std::get<Tensor<T>>(chunk)), y, sums[part].view(),
                             backend::Store::add);
      }
    });
    Tensor<double> total(problem_.width(), cols);
    parallel_ranges(total.rows(), 1024, [&](Index first, Index count) {
      for (const Tensor<T>& sum : sums)
        map(total.view().row_range(first, count)) +=
            map(sum.view().row_range(first, count).col_range(0, cols)).template cast<double>();
    });
    return total;
  }

  const Problem& problem_;
  Indices rows_;
  bool is_sparse_;
  Tensor<T> centre_;
  Index chunk_rows_;
  std::vector<std::optional<Chunk>> chunks_;
  std::shared_ptr<void> claim_;
};

}  // namespace celm
