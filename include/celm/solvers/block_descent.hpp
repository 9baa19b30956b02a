#pragma once

#include <deque>

#include <celm/solvers/centred_columns.hpp>
#include <celm/solvers/convergence.hpp>
#include <celm/solvers/system.hpp>

namespace celm {

/// Block coordinate descent: each block of columns in turn is fitted to what the others leave. It keeps one small
/// Cholesky factor for each block, so memory grows with the features and not with their square.
///
/// The loss is the squared length of E = [T - ZB; -sqrt(lambda) B]. Where blocks are much alike, one sweep largely
/// repeats the last, so its change of E is made orthogonal to the latest ones, and then taken as far as is best.
template <Scalar T>
class BlockDescent {
 public:
  explicit BlockDescent(const Job& job)
      : job_(job),
        root_(std::sqrt(job.lambda)),
        columns_(job, own_bytes(job)),
        errors_(job.count() + job.problem.width(), job.problem.outputs()) {
    job.require_positive_lambda(Solver::block);
    copy(columns_.targets().view(), errors_.view());
  }

  Solution solve() {
    Convergence convergence{job_, columns_.targets(), precision_of<T>, job_.tuning.tolerance,
                            job_.tuning.iterations};
    while (!convergence.stops_after(advance(sweep()))) {
    }
    const MatrixView<double> weights = errors_.view().row_range(job_.count(), job_.problem.width());
    map(weights) /= -root_;
    Solution solution = columns_.solution(weights, convergence.steps());
    solution.has_converged = convergence.is_reached();
    return solution;
  }

 private:
  using Block = CentredColumns<T>::Block;
  static constexpr Index max_changes = 16;

  static double own_bytes(const Job& job) {
    const Index width = job.problem.width();
    const Index block = std::min(width, CentredColumns<T>::block_width);
    return static_cast<double>(divide_up(width, block) + 1) * backend::SymmetricMatrix<T>::bytes(block) +
           8 * static_cast<double>((max_changes + 4) * (job.count() + width) * job.problem.outputs());
  }

  /// A factor only sets the direction of a step, so it may have more than lambda on its diagonal.
  RidgeSystem<T> factorised(const Block& block) const {
    const backend::SymmetricMatrix<T> gram = block.gram();
    double shift = std::max(job_.lambda, 10 * arithmetic_noise<T>(gram.order()) * gram.mean_diagonal());
    for (int attempt = 0; attempt < 10; ++attempt, shift *= 10) {
      RidgeSystem<T> system{gram, {}};
      if (system.factorise(shift, {}, "")) return system;
    }
    throw Error("the Cholesky factorisation of a block broke down");
  }

  /// What one sweep would take from E.
  Tensor<double> sweep() {
    Tensor<double> change(errors_.rows(), errors_.cols());
    auto residuals = Tensor<double>::from(errors_.view().row_range(0, job_.count()));
    std::size_t next = 0;
    columns_.for_each([&](const Block& block) {
      if (next == factors_.size()) factors_.push_back(factorised(block));
      const auto penalty_row = [&](Tensor<double>& all, Index j) {
        return map(all.view().row(job_.count() + block.columns()[j]));
      };
      Tensor<double> gradient = block.transposed_times(residuals);
      for (Index j = 0; j < gradient.rows(); ++j) map(gradient.view().row(j)) += root_ * penalty_row(errors_, j);
      const auto step = factors_[next++].solve(gradient.cast<T>()).template cast<double>();
      for (Index j = 0; j < step.rows(); ++j) penalty_row(change, j) = root_ * map(step.view().row(j));
      const Tensor<double> outputs = block.times(step);
      map(residuals) -= map(outputs);
      map(change).topRows(job_.count()) += map(outputs);
    });
    return change;
  }

  /// Returns how much each output's loss fell.
  Tensor<double> advance(Tensor<double> change) {
    Tensor<double> novel = change;
    for (const Tensor<double>& earlier : changes_)
      map(novel) -= map(earlier).rowwise() * map(column_products(earlier, novel).values());
    if ((map(column_products(novel, novel)) >= 1e-4 * map(column_products(change, change))).all()) {
      change = std::move(novel);
    } else {
      changes_.clear();  // what is left would be largely rounding errors
    }
    Tensor<double> lengths = column_products(change, change);
    map(lengths) = map(lengths).sqrt().max(std::numeric_limits<double>::min());
    map(change).rowwise() /= map(lengths.values());
    Tensor<double> step = column_products(change, errors_);
    map(errors_) -= map(change).rowwise() * map(step.values());
    if (changes_.size() == max_changes) changes_.pop_front();
    changes_.push_back(std::move(change));
    map(step) = map(step).square();
    return step;
  }

  const Job& job_;
  double root_;
  CentredColumns<T> columns_;
  Tensor<double> errors_;
  std::vector<RidgeSystem<T>> factors_;
  std::deque<Tensor<double>> changes_;  // each column has length 1
};

}  // namespace celm
