#include "support/problems.hpp"

namespace celm::test {
namespace {

TEST(KernelRidge, OfALinearKernelIsRidge) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed};
    const Index rows = between(5, 60, random);
    Problem plain = random_problem(rows, between(2, 90, random), random);
    plain.intercept = seed % 2 == 0;
    for (Index i = 0; i < rows; ++i) plain.weights.push_back(i == 3 ? 0 : random.uniform(0.2, 3));
    const Tensor<double> h = plain.features.gather<double>();
    Problem kernel = plain;
    kernel.features = backend::product<double>(h, backend::transposed(h));
    kernel.is_kernel = true;
    const Tensor<double> expected = outputs_of(fit_ridge(plain, {0.7}, in_double).head, plain.features);
    for (const Solver solver : {Solver::cholesky, Solver::svd}) {
      EXPECT_LT(error(outputs_of(fit_ridge(kernel, {0.7, solver}, in_double).head, kernel.features), expected),
                1e-9);
    }
    EXPECT_LT(
        error(outputs_of(fit_ridge(kernel, {0.7}, {.precision = Precision::int8}).head, kernel.features), expected),
        1e-3);
  }
}

TEST(NormalEquations, MergedPartsGiveTheFitOfAll) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed};
    const Index rows = between(30, 600, random);
    Problem all = random_problem(rows, between(1, 450, random), random);
    all.intercept = seed % 2 == 0;
    Problem first = all;
    Problem second = all;
    for (Index i = 0; i < rows; ++i) {
      all.weights.push_back(random.uniform(0.2, 3));
      first.weights.push_back(i < rows / 3 ? all.weights[i] : 0);
      second.weights.push_back(i < rows / 3 ? 0 : all.weights[i]);
    }
    const Tensor<double> expected = outputs_of(fit_ridge(all, {20.0}, in_double).head, all.features);
    for (const auto& [precision, bound] : {std::pair{Precision::float64, 1e-10}, {Precision::float32, 1e-4}}) {
      const NormalEquations both = sum_equations(first, precision).merged(sum_equations(second, precision));
      EXPECT_LT(error(outputs_of(both.solve(20, in_double), all.features), expected), bound);
    }
  }
}

}  // namespace
}  // namespace celm::test
