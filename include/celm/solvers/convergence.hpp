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

/// When an iterative solver stops: once the last three steps together have lowered each output's loss by less than
/// `tolerance` of what is left, or by no more than rounding. Unlike the gradient's length, that is not dominated by
/// the few strong directions of the features.
class Convergence {
 public:
  /// `precision` is that of the products, and a `tolerance` of 0 is the usual one.
  Convergence(const Job& job, const Tensor<double>& centred_targets, Precision precision, double tolerance,
              Index max_steps)
      : context_(job.context),
        tolerance_(tolerance),
        max_steps_(max_steps),
        losses_(column_products(centred_targets, centred_targets)),
        floors_(losses_),
        falls_(3, losses_.size()) {
    if (tolerance_ == 0) tolerance_ = job.problem.labels.empty() ? 1e-12 : 3e-3;
    map(floors_) *= precision == Precision::float64 ? 1e-27 : 1e-10;
  }

  Index steps() const { return steps_; }
  bool is_reached() const { return steps_ >= 3 && excess_ <= 1; }

  void start_lower_by(const Tensor<double>& fall) { map(losses_) -= map(fall); }

  /// Takes how much a step lowered each loss.
  bool stops_after(const Tensor<double>& fall) {
    map(losses_) = (map(losses_) - map(fall)).max(0);
    map(falls_).row(steps_++ % 3) = map(fall.values());
    excess_ = (map(falls_).colwise().sum() / (tolerance_ * map(losses_.values()) + map(floors_.values()) + 1e-300))
                  .maxCoeff();
    if (std::isnan(excess_)) throw Error("the iterative solver broke down");
    context_.report("solving",
                    std::lround(100 * std::clamp(1 + std::log(excess_) / std::log(tolerance_ / 2), 0.0, 1.0)), 100);
    return is_reached() || steps_ >= max_steps_;
  }

 private:
  const Context& context_;
  double tolerance_;
  Index max_steps_;
  Tensor<double> losses_;
  Tensor<double> floors_;
  Tensor<double> falls_;
  Index steps_ = 0;
  double excess_ = 0;
};

}  // namespace celm
