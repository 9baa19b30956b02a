#pragma once

#include <celm/backend/symmetric.hpp>
#include <celm/solvers/solver.hpp>

namespace celm {

/// Kernel ridge regression by a solver that knows only features. Half of lambda goes into LL^T = K + lambda W^-1 /
/// 2, and solve(problem, other half) fits the features L. Its weights X give the kernel's as L^-T X.
template <class Solve>
Solution solve_as_features(const Job& job, const Solve& solve) {
  const Index count = job.count();
  job.context.spare_memory(backend::SymmetricMatrix<double>::bytes(count),
                           concat("a kernel fit of ", count, " samples"));
  const auto factor = std::make_shared<backend::SymmetricMatrix<double>>(count);
  job.problem.features.visit<double>(job.rows, [&](Index first, Batch<double> chunk) {
    for (Index i = first; i < first + chunk.size; ++i) {
      for (Index j = 0; j <= i; ++j) (*factor)(i, j) = chunk.sample(i - first)[job.rows[j]];
      (*factor)(i, i) += job.lambda / (2 * job.problem.weight(job.rows[i]));
    }
  });
  if (!backend::factorise(*factor))
    throw Error("the kernel is singular at lambda ", job.lambda, ": give a larger one, or use svd");

  Problem plain = job.problem.subset(job.rows);
  plain.features = {count, {count}, [factor]<Scalar T>(Indices rows, Batch<T> out) {
                      for (Index i = 0; i < out.size; ++i) {
                        for (Index j = 0; j < out.shape.size(); ++j)
                          out.sample(i)[j] = j <= rows[i] ? static_cast<T>((*factor)(rows[i], j)) : 0;
                      }
                    }};
  Solution solution = solve(plain, job.lambda / 2);
  auto columns = Tensor<double>::from_transposed(solution.head.weights.as<double>().view());
  backend::solve_upper(*factor, columns.view());
  Tensor<double> weights(job.problem.outputs(), job.problem.width());
  for (Index i = 0; i < count; ++i) map(weights).col(job.rows[i]) = map(columns).row(i).transpose();
  solution.head.weights = job.context.keep(std::move(weights));
  solution.is_dual = true;
  return solution;
}

}  // namespace celm
