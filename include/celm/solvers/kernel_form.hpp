#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <celm/solvers/dual_equations.hpp>

namespace celm {

/// Kernel ridge regression, or the kernel ELM (Huang et al. 2012), for a problem whose features are already the
/// kernel matrix: (K + lambda W^-1) B = T. It needs no product of matrices, only the factorisation.
template <Scalar Value>
class KernelForm : public DualEquations<Value> {
 public:
  using T = Value;

  /// `copies_matrix` says that `system` will be called, for the memory check.
  KernelForm(const Problem& problem, Indices rows, const Context& context, bool copies_matrix)
      : DualEquations<T>(problem, rows, context), roots_(rows.size()) {
    const Index count = std::ssize(rows);
    context.spare_memory((copies_matrix ? 2 : 1) * Matrix::bytes(count),
                         concat("a kernel fit of ", count, " samples"));
    for (Index i = 0; i < count; ++i) roots_[i] = std::sqrt(problem.weight(rows[i]));
    this->kernel_ = Matrix{count};
    std::vector<double> spreads(count);  // K_ii less the mean of its row
    context.report("kernel matrix", 0, 1);
    problem.features.visit<T>(rows, [&](Index first, Batch<T> chunk) {
      for (Index i = first; i < first + chunk.size; ++i) spreads[i] = store_row(i, chunk.sample(i - first));
    });
    this->scale_ = std::max(map(std::span{spreads}).mean(), 0.0);
    this->measure_arithmetic_noise();
  }

  /// The solution may hold several fits side by side.
  Affine head(const Tensor<T>& solution) const {
    auto exact = solution.template cast<double>();
    this->centring_.project_out(exact);
    Tensor<double> by_sample(this->problem_.width(), exact.cols());
    for (Index i = 0; i < exact.rows(); ++i) map(by_sample).row(this->rows_[i]) = roots_[i] * map(exact).row(i);
    auto weights = Tensor<double>::from_transposed(by_sample.view());
    Tensor<double> mean_outputs = backend::product<double>(backend::transposed(this->kernel_times_unit_), exact);
    map(mean_outputs) /= this->centring_.root_weight;
    return this->centring_.head_with_mean(std::move(weights), std::move(mean_outputs), this->context_);
  }

 private:
  using typename DualEquations<T>::Matrix;

  double store_row(Index i, std::span<const T> values) {
    const Indices rows = this->rows_;
    for (Index j = 0; j <= i; ++j) this->kernel_(i, j) = static_cast<T>(roots_[i] * roots_[j] * values[rows[j]]);
    double total = 0;
    for (const Index row : rows) total += values[row];
    Problem::require_finite(total, rows[i]);
    return roots_[i] * roots_[i] * (values[rows[i]] - total / static_cast<double>(rows.size()));
  }

  std::vector<double> roots_;  // of the rows' weights
};

/// A problem whose least-squares solution of minimum norm is that same fit. Its features are K + lambda W^-1. With
/// an intercept each row loses its mean, so that the weights sum to zero.
inline Problem as_least_squares(Problem problem, Indices rows, double lambda) {
  Tensor<double> is_used(1, problem.width());
  for (const Index row : rows) is_used[row] = 1;
  const auto read = [problem, is_used, lambda]<Scalar T>(Indices indices, Batch<T> out) {
    const auto mask = map(is_used.values()).template cast<T>();
    problem.features.read(indices, out);
    for (Index i = 0; i < out.size; ++i) {
      auto row = map(out.sample(i));
      row[indices[i]] += static_cast<T>(lambda / problem.weight(indices[i]));
      row = mask * (row - (problem.intercept ? (mask * row).sum() / mask.sum() : 0));
    }
  };
  problem.features = problem.features.derive(problem.features.size(), problem.features.shape(), read);
  problem.is_kernel = false;
  return problem;
}

}  // namespace celm
