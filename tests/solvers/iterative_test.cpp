#include <celm/backend/reference.hpp>
#include <celm/backend/sparse.hpp>

#include "support/problems.hpp"

namespace celm::test {
namespace {

template <Scalar T>
Tensor<T> mostly_zeros(const Shape& shape, double share, Random& random) {
  Tensor<T> values{shape};
  for (T& value : values.values()) value = random.uniform() < share ? static_cast<T>(random.uniform(0.5, 2)) : 0;
  return values;
}

template <Scalar T>
void check_sparse_products(Random random) {
  const Tensor<T> a = mostly_zeros<T>({between(1, 9, random), between(1, 70, random)}, 0.3, random);
  const Tensor<T> x = normal<T>({a.cols(), 32}, random);
  const backend::SparseBlock<T> sparse{a.rows(), a.cols(),
                                       [&](Index first) { return Tensor<T>::from(a.view().row_range(first, 2)); }};
  on_each_isa([&] {
    Tensor<T> y(a.rows(), 32);
    Tensor<T> back(a.cols(), 32);
    backend::add_product(sparse, x, y.view());
    backend::add_transposed(sparse, y, back.view());
    EXPECT_LT(error(y, backend::reference::product<T>(a, x)), tolerance<T>);
    EXPECT_LT(error(back, backend::reference::product<T>(backend::transposed(a), y)), tolerance<T>);
  });
}

TEST(Iterative, SparseProductsMatchTheReference) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    check_sparse_products<float>(Random{seed});
    check_sparse_products<double>(Random{seed});
  }
}

TEST(Iterative, SparseFeaturesGiveTheDirectSolutionInLessThanTheirDenseSize) {
  Random random{1};
  const Problem problem{mostly_zeros<double>({1500, 2000}, 0.02, random), normal({1500, 2}, random)};
  const RidgeFit fit = fit_ridge(problem, {5, Solver::cg}, in_double);
  EXPECT_LT(gradient_size(problem, fit), 1e-6);
  EXPECT_LT(fit.bytes, 1500 * 2000 * 6);
}

TEST(Iterative, SeveralBlocksConvergeInEitherPrecision) {
  Random random{2};
  const Problem problem = random_problem(150, 4200, random);
  const Affine exact = fit_ridge(problem, {2000}, in_double).head;
  for (const Solver solver : {Solver::cg, Solver::block}) {
    EXPECT_LT(weight_error(fit_ridge(problem, {2000, solver}, in_double).head, exact), 1e-5) << name_of(solver);
    const RidgeFit single = fit_ridge(problem, {2000, solver}, {.precision = Precision::float32});
    EXPECT_EQ(single.precision, Precision::float32);
    EXPECT_LT(weight_error(single.head, exact), 1e-3) << name_of(solver);
  }
}

TEST(Iterative, ConjugateGradientsWalkToTheLambdaThatCholeskyChooses) {
  Random random{5};
  const Problem problem = random_problem(1500, 300, random);
  const RidgeFit fit = fit_ridge(problem, {.solver = Solver::cg}, in_double);
  const RidgeFit direct = fit_ridge(problem, {}, in_double);
  EXPECT_NEAR(fit.validation->loss, direct.validation->loss, 0.01);
  EXPECT_LT(gradient_size(problem, fit), 1e-6);
}

TEST(Iterative, StoppingShortIsReported) {
  Random random{3};
  std::string notes;
  const RidgeFit fit =
      fit_ridge(random_problem(200, 50, random), {.lambda = 1, .solver = Solver::cg, .tuning = {.iterations = 2}},
                {.note = [&](const std::string& note) { notes += note; }});
  EXPECT_EQ(fit.iterations, 2);
  EXPECT_THAT(notes, says("stopped after 2 steps"));
}

TEST(Iterative, AutoDoesWithoutAGramMatrixThatWouldNotFit) {
  Random random{4};
  const Problem problem{mostly_zeros<float>({4200, 4200}, 0.002, random), normal({4200, 1}, random)};
  const RidgeFit fit = fit_ridge(problem, {10}, {.precision = Precision::float64, .memory = 40'000'000});
  EXPECT_EQ(fit.solver, Solver::cg);
  EXPECT_LT(fit.bytes, 40'000'000);
  EXPECT_LT(relative_residual(problem, fit.head, 10), 1e-6);
}

}  // namespace
}  // namespace celm::test
