#pragma once

#include <celm/backend/plain_block.hpp>
#include <celm/solvers/centring.hpp>
#include <celm/solvers/column_blocks.hpp>
#include <celm/solvers/solver.hpp>

namespace celm {

/// The weighted features with their exact means taken out, for solvers that fit one block of columns at a time.
template <Scalar T>
class CentredColumns {
 public:
  class Block {
   public:
    Block(MatrixView<const T> values, Indices columns, const Centring& centring)
        : values_(values), columns_(columns), centring_(centring) {}

    Indices columns() const { return columns_; }

    /// ZX.
    Tensor<double> times(const Tensor<double>& x) const {
      auto result = backend::product<T>(values_, x.cast<T>()).template cast<double>();
      centring_.project_out(result);
      return result;
    }

    /// Z^T Y, for a Y without a part along u.
    Tensor<double> transposed_times(ConstView<double> y) const {
      return backend::product<T>(backend::transposed(values_), Tensor<T>::from(y)).template cast<double>();
    }

    /// Z^T Z.
    backend::SymmetricMatrix<T> gram() const {
      backend::SymmetricMatrix<T> result{values_.cols};
      backend::add_gram<T>(result, backend::transposed(values_));
      const auto along = transposed_times(centring_.unit).template cast<T>();
      backend::update<T>(result, along, along, backend::Store::subtract);
      return result;
    }

   private:
    MatrixView<const T> values_;
    Indices columns_;
    const Centring& centring_;
  };

  static constexpr Index block_width = ColumnBlocks<backend::PlainBlock<T>>::max_depth;

  /// `reserved` bytes are left for the solver's own use.
  CentredColumns(const Job& job, double reserved)
      : job_(job), centring_(job.problem, job.rows), blocks_(plan(job, reserved)), along_(1, job.problem.width()) {}

  const Tensor<double>& targets() const { return centring_.targets; }

  /// Calls task(block) on each block in turn.
  template <class Task>
  void for_each(const Task& task) {
    blocks_.for_each("solving", [&](const backend::PlainBlock<T>& stored, Indices columns) {
      const Block block{stored.values(), columns, centring_};
      if (is_first_pass_) {
        const Tensor<double> along = block.transposed_times(centring_.unit);
        for (Index j = 0; j < along.size(); ++j) along_[columns[j]] = along[j];
      }
      task(block);
    });
    is_first_pass_ = false;
  }

  /// For a solution of features x outputs, after a first pass.
  Solution solution(ConstView<double> weights, Index iterations) const {
    return {
        centring_.head(Tensor<double>::from_transposed(weights), blocks_.centre(), along_.values(), job_.context),
        precision_of<T>, false, iterations};
  }

 private:
  using Blocks = ColumnBlocks<backend::PlainBlock<T>>;

  static Blocks plan(const Job& job, double reserved) {
    const Index width = job.problem.width();
    const double spare = job.context.spare_memory(reserved + Blocks::least_bytes(job.count(), width),
                                                  concat("a fit by blocks of ", width, " features"));
    const Pilot<T> pilot{job.problem.features, job.rows.last(std::min<Index>(job.count(), 64)),
                         job.problem.intercept};
    return {job.problem, job.rows, pilot, 0.85 * spare, job.context};
  }

  const Job& job_;
  Centring centring_;
  Blocks blocks_;
  Tensor<double> along_;  // u^T Z, before u was taken out
  bool is_first_pass_ = true;
};

}  // namespace celm
