#pragma once

#include <celm/solvers/convergence.hpp>
#include <celm/solvers/hold_out.hpp>
#include <celm/solvers/preconditioner.hpp>
#include <celm/solvers/validation.hpp>

namespace celm {

/// Preconditioned conjugate gradients on (Z^T Z + lambda I) B = Z^T T, for all outputs in the same passes over Z.
/// It needs no Gram matrix.
template <Scalar T>
class ConjugateGradients {
 public:
  explicit ConjugateGradients(const Job& job)
      : job_(job),
        precondition_(checked(job)),
        rows_(job.problem, job.rows, 0.85 * spare_memory(job), job.context),
        solution_(job.problem.width(), job.problem.outputs()) {}

  Solution solve() {
    if (job_.searches) search();
    result_.head =
        iterate(job_.count(), result_.validation ? result_.validation->lambda : job_.lambda, job_.tuning.tolerance);
    return result_;
  }

 private:
  static double spare_memory(const Job& job) {
    const Index columns = job.problem.outputs() + 16;
    const Index width = job.problem.width();
    return job.context.spare_memory(static_cast<double>((200 * width + 32 * job.count()) * columns),
                                    concat("an iterative fit of ", width, " features"));
  }

  static const Job& checked(const Job& job) {
    job.require_positive_lambda(Solver::cg);
    spare_memory(job);
    return job;  // NOLINT(bugprone-return-const-ref-from-parameter): never a temporary
  }

  /// Fits all but the last rows, roughly, and walks down or else up in lambda for as long as the choice follows.
  /// Each fit starts from the best so far.
  void search() {
    constexpr int max_fits = 12;
    const Problem& problem = job_.problem;
    const Indices held_out = job_.rows.last(holdout_size(problem, job_.rows));
    std::vector<Validation> tried;
    Tensor<double> best = solution_;
    double factor = 1 / std::sqrt(10);
    for (double lambda = job_.lambda; std::ssize(tried) < max_fits && result_.has_converged;) {
      const Affine head = iterate(job_.count() - std::ssize(held_out), lambda, problem.labels.empty() ? 0 : 0.02);
      const auto outputs = problem.features.through(head).template gather<T>(held_out).template cast<double>();
      tried.push_back(validate(problem, held_out, outputs, std::array{lambda}).front());
      if (result_.validation.emplace(choose(problem, tried)).lambda == lambda) {
        best = solution_;
      } else {
        solution_ = best;
        if (tried.size() > 2) break;
        factor = 1 / factor;
      }
      lambda = factor * result_.validation->lambda;
    }
  }

  /// Improves the solution for the first `count` rows, and returns its head.
  Affine iterate(Index count, double lambda, double tolerance) {
    const Centring centring{job_.problem, job_.rows.first(count)};
    Tensor<double> all(job_.count(), 1 + solution_.cols());  // [u, T], with zeros for the other rows
    copy(centring.unit.view(), all.view());
    copy(centring.targets.view(), all.view().col_range(1, solution_.cols()));
    const Tensor<double> sides = rows_.transposed_times(all);
    const auto along = Tensor<double>::from_transposed(sides.view().col_range(0, 1));

    const auto apply = [&](const Tensor<double>& x) {
      const Tensor<double> means = backend::product<double>(along, x);
      Tensor<double> result = rows_.round_trip(x, [&](Index first, MatrixView<T> y) {
        for (Index i = 0; i < y.rows; ++i)
          map(y.row(i)) -= (all(first + i, 0) * map(means.values())).template cast<T>();
        map(y).bottomRows(std::clamp<Index>(first + y.rows - count, 0, y.rows)) = 0;
      });
      map(result) += lambda * map(x);
      return result;
    };

    auto gradient = Tensor<double>::from(sides.view().col_range(1, solution_.cols()));
    Convergence convergence{job_, centring.targets, precision_of<T>, tolerance,
                            job_.tuning.iterations - result_.iterations};
    if (result_.iterations > 0) {  // the loss at X is T.T - X.(2 Z^T T - AX)
      convergence.start_lower_by(column_products(solution_, gradient));
      map(gradient) -= map(apply(solution_));
      convergence.start_lower_by(column_products(solution_, gradient));
    }
    descend(apply, std::move(gradient), convergence, solution_);
    result_.iterations += convergence.steps();
    result_.has_converged = convergence.is_reached();
    return centring.head(Tensor<double>::from_transposed(solution_.view()), rows_.centre(), along.values(),
                         job_.context);
  }

  template <class Apply>
  void descend(const Apply& apply, Tensor<double> gradient, Convergence& convergence, Tensor<double>& x) const {
    Tensor<double> direction = precondition_(gradient);
    Tensor<double> size = column_products(gradient, direction);
    for (;;) {
      const Tensor<double> change = apply(direction);
      Tensor<double> step = safe_ratios(size, column_products(direction, change));
      map(x) += map(direction).rowwise() * map(step.values());
      map(gradient) -= map(change).rowwise() * map(step.values());
      map(step) *= map(size);
      if (convergence.stops_after(step)) return;
      const Tensor<double> next = precondition_(gradient);
      const Tensor<double> last_size = std::exchange(size, column_products(gradient, next));
      map(direction) = map(next) + map(direction).rowwise() * map(safe_ratios(size, last_size).values());
    }
  }

  const Job& job_;
  SamplePreconditioner precondition_;
  FeatureRows<T> rows_;
  Tensor<double> solution_;
  Solution result_{.precision = precision_of<T>};
};

}  // namespace celm
