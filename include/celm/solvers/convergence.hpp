#pragma once

#include <celm/solvers/solver.hpp>

namespace celm {

/// The dot product of each column of A with the same column of B, as one row.
inline Tensor<double> column_products(const Tensor<double>& a, const Tensor<double>& b) {
  Tensor<double> result(1, a.cols());
  for (Index i = 0; i < a.rows(); ++i) map(result.values()) += map(a.view().row(i)) * map(b.view().row(i));
  return result;
}

/// a / b, and 0 where b is not positive: a column that has converged stays where it is.
inline Tensor<double> safe_ratios(Tensor<double> a, const Tensor<double>& b) {
  for (Index k = 0; k < a.size(); ++k) a[k] = b[k] > 0 ? a[k] / b[k] : 0;
  return a;
}

/// When an iterative solver stops: once its latest steps together have lowered each output's loss by less than
/// `tolerance` of what is left, or by no more than rounding. Unlike the gradient's length, that is not dominated by
/// the few strong directions of the features. The latest are a fifth of all and at least three, as the slower the
/// progress, the less a few steps tell of what is to come.
class Convergence {
 public:
  /// `precision` is that of the products, and a `tolerance` of 0 is the usual one.
  Convergence(const Job& job, const Tensor<double>& centred_targets, Precision precision, double tolerance,
              Index max_steps)
      : context_(job.context),
        tolerance_(tolerance),
        max_steps_(max_steps),
        losses_(column_products(centred_targets, centred_targets)),
        floors_(losses_) {
    if (tolerance_ == 0) tolerance_ = job.problem.labels.empty() ? 1e-12 : 3e-3 * evenness_of_weights(job);
    map(floors_) *= precision == Precision::float64 ? 1e-27 : 1e-10;
  }

  Index steps() const { return std::ssize(falls_); }
  bool is_reached() const { return steps() >= least_steps && excess_ <= 1; }

  void start_lower_by(const Tensor<double>& fall) { map(losses_) -= map(fall); }

  /// Takes how much a step lowered each loss.
  bool stops_after(const Tensor<double>& fall) {
    map(losses_) = (map(losses_) - map(fall)).max(0);
    falls_.push_back(fall);
    Tensor<double> latest{fall.shape()};
    for (const Tensor<double>& one : std::span{falls_}.last(std::min(steps(), std::max(least_steps, steps() / 5))))
      map(latest) += map(one);
    if (!map(latest).allFinite()) throw Error("the iterative solver broke down");
    excess_ = (map(latest) / (tolerance_ * map(losses_) + map(floors_) + 1e-300)).maxCoeff();
    context_.report("solving",
                    std::lround(100 * std::clamp(1 + std::log(excess_) / std::log(tolerance_ / 2), 0.0, 1.0)), 100);
    return is_reached() || steps() >= max_steps_;
  }

 private:
  static constexpr Index least_steps = 3;

  /// Heavy rows hide the light ones' part of the loss. This is the weights' harmonic mean over their mean.
  static double evenness_of_weights(const Job& job) {
    double inverses = 0;
    for (const Index row : job.rows) inverses += 1 / job.problem.weight(row);
    return std::max(std::pow(job.count(), 2) / (inverses * job.problem.total_weight(job.rows)), 1e-3);
  }

  const Context& context_;
  double tolerance_;
  Index max_steps_;
  Tensor<double> losses_;
  Tensor<double> floors_;
  std::vector<Tensor<double>> falls_;
  double excess_ = 0;
};

}  // namespace celm
