#pragma once

#include <celm/backend/plain_block.hpp>
#include <celm/solvers/dual.hpp>
#include <celm/solvers/feature_rows.hpp>
#include <celm/solvers/solver.hpp>

namespace celm {

/// A multiple of (S^T S + shift I)^-1 for a sample S of the centred rows, by Woodbury's identity, in double.
///
/// The sample knows the strong directions, and nothing of the weak ones. So the shift is its share of lambda, plus
/// what a row typically has outside the span of the others: the squares of the last Cholesky pivots.
class SamplePreconditioner {
 public:
  explicit SamplePreconditioner(const Job& job)
      : sample_(job.rows.first(sample_size(job.count(), job.problem.width(), job.context))),
        centring_(job.problem, sample_),
        system_(factorised(job)),
        rows_(job.problem, sample_, job.context.spare_memory(0, "a fit") / 3, job.context) {}

  Tensor<double> operator()(Tensor<double> gradient) const {
    Tensor<double> y = rows_.times(gradient);
    centring_.project_out(y);
    y = system_.solve(std::move(y));
    centring_.project_out(y);
    map(gradient) -= map(rows_.transposed_times(y));
    return gradient;
  }

  static Index sample_size(Index rows, Index width, const Context& context) {
    const auto affordable = static_cast<Index>(std::sqrt(context.spare_memory(0, "a fit") / 64));
    const Index wanted = std::min({rows / 8, 2 * width, affordable, Index{3072}});

    return std::min(rows, std::max<Index>(wanted, 16));
  }

 private:
  RidgeSystem<double> factorised(const Job& job) const {
    const Index count = std::ssize(sample_);
    const double share = job.problem.total_weight(sample_) / job.problem.total_weight(job.rows);
    DualForm<backend::PlainBlock<double>> form{job.problem, sample_, job.context, true};
    const auto factorise = [&](RidgeSystem<double> system, double shift) {
      const double least = 1e-9 * system.matrix.mean_diagonal() + std::numeric_limits<float>::min();
      if (!system.factorise(std::max(shift, least), job.context, "preconditioner"))
        throw Error("the preconditioner broke down");
      return system;
    };
    const RidgeSystem<double> first = factorise(form.system(count), share * job.lambda);
    const Index tail = divide_up(count, 10);
    double outside = 0;
    for (Index i = count - tail; i < count; ++i)
      outside += std::pow(first.matrix(i, i), 2) / static_cast<double>(tail);
    return factorise(form.final_system(), share * share * job.lambda + (1 - share) * outside);
  }

  Indices sample_;
  Centring centring_;
  RidgeSystem<double> system_;
  FeatureRows<double> rows_;
};

}  // namespace celm
