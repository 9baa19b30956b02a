#include <celm/backend/decompositions.hpp>
#include <celm/solvers/principal.hpp>

#include "support/problems.hpp"

namespace celm::test {
namespace {

template <Solver Kind>
using SolverTag = std::integral_constant<Solver, Kind>;

template <class Tag>
class ExactSolver : public testing::Test {
 protected:
  static constexpr bool takes_zero = Tag::value < Solver::cg;

  static RidgeFit solve(const Problem& problem, double lambda) {
    return fit_ridge(problem, {.lambda = lambda, .solver = Tag::value, .tuning = {.tolerance = 1e-24, .batch = 17}},
                     in_double);
  }
};

using ExactSolvers = testing::Types<SolverTag<Solver::cholesky>, SolverTag<Solver::qr>, SolverTag<Solver::svd>,
                                    SolverTag<Solver::eigen>, SolverTag<Solver::cg>, SolverTag<Solver::block>,
                                    SolverTag<Solver::os_elm>>;
TYPED_TEST_SUITE(ExactSolver, ExactSolvers);

/// U S V^T, with `rank` singular values that fall evenly in ratio from 1 to 1 / condition.
struct KnownMatrix {
  Tensor<double> left;
  Tensor<double> right;
  Tensor<double> values;

  KnownMatrix(Index rows, Index cols, Index rank, double condition, Random& random)
      : left(backend::orthonormalise(gaussian_matrix(rows, rank, random))),
        right(backend::orthonormalise(gaussian_matrix(rank, cols, random))),
        values(1, rank) {
    for (Index k = 0; k < rank; ++k)
      values[k] = std::pow(condition, -static_cast<double>(k) / static_cast<double>(rank - 1));
  }

  /// U f(S) V^T.
  template <class Function>
  Tensor<double> with(const Function& function) const {
    Tensor<double> scaled = left;
    map(scaled).rowwise() *= map(values.values()).unaryExpr(function);
    return backend::product<double>(scaled, right);
  }
};

Tensor<double> identity_matrix(Index order) {
  Tensor<double> unit(order, order);
  map(unit).matrix().setIdentity();
  return unit;
}

TYPED_TEST(ExactSolver, TheGradientVanishesForAnyShapeAndWeights) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed};
    const Index rows = between(2, 60, random);
    Problem problem = random_problem(rows, between(1, 60, random), random);
    problem.intercept = seed % 2 == 0;
    for (Index i = 0; i < rows && seed % 3 == 0; ++i)
      problem.weights.push_back(i == 1 ? 0 : random.uniform(0.1, 5));
    const RidgeFit fit = TestFixture::solve(problem, 0.3);
    EXPECT_EQ(fit.solver, TypeParam::value);
    EXPECT_LT(gradient_size(problem, fit), 1e-10);
    EXPECT_LT(relative_residual(problem, fit.head, 0.3), 1e-10);
    EXPECT_EQ(fit.head.bias.empty(), !problem.intercept);
  }
}

/// With the identity as its targets, the head's weights are U S / (S^2 + lambda) V^T: nothing lies in the null
/// space.
TYPED_TEST(ExactSolver, TallWideDeficientAndIllConditionedSystemsGetTheLeastNorm) {
  constexpr double lambda = 1e-6;
  for (const auto& [rows, cols] : {std::pair<Index, Index>{70, 24}, {24, 70}}) {
    for (const auto& [rank, condition] : {std::pair<Index, double>{24, 3}, {9, 3}, {24, 1e12}}) {
      Random random{5};
      const KnownMatrix known{rows, cols, rank, condition, random};
      const RidgeFit fit =
          TestFixture::solve({known.with([](double s) { return s; }), identity_matrix(rows), false}, lambda);
      EXPECT_LT(error(fit.head.weights.as<double>(), known.with([](double s) { return s / (s * s + lambda); })),
                1e-7)
          << rows << ' ' << rank << ' ' << condition;
    }
  }
}

TYPED_TEST(ExactSolver, LambdaZeroMeetsPenrosesConditionsOrIsRefused) {
  using backend::product;
  for (const auto& [rows, cols] : {std::pair<Index, Index>{30, 12}, {12, 30}}) {
    Random random{2};
    const Tensor<double> a = KnownMatrix{rows, cols, 5, 20, random}.with([](double s) { return s; });
    const Problem problem{a, identity_matrix(rows), false};
    if (!TestFixture::takes_zero) {
      EXPECT_THAT(failure<UsageError>([&] { TestFixture::solve(problem, 0); }), says("positive lambda"));
      continue;
    }
    const RidgeFit fit = TestFixture::solve(problem, 0);
    const auto inverse = Tensor<double>::from_transposed(fit.head.weights.as<double>().view());
    const Tensor<double> left = product<double>(inverse, a);
    const Tensor<double> right = product<double>(a, inverse);
    EXPECT_LT(error(product<double>(right, a), a), 1e-8);
    EXPECT_LT(error(product<double>(left, inverse), inverse), 1e-8);
    EXPECT_LT(error(Tensor<double>::from_transposed(left.view()), left), 1e-8);
    EXPECT_LT(error(Tensor<double>::from_transposed(right.view()), right), 1e-8);
  }
}

TYPED_TEST(ExactSolver, ALinearKernelGivesPlainRidge) {
  Random random{6};
  Problem plain = random_problem(40, 9, random);
  for (Index i = 0; i < 40; ++i) plain.weights.push_back(i == 3 ? 0 : random.uniform(0.5, 2));
  const Tensor<double> x = plain.features.gather<double>();
  Problem kernel = plain;
  kernel.features = backend::product<double>(x, backend::transposed(x));
  kernel.is_kernel = true;
  const RidgeFit fit = TestFixture::solve(kernel, 0.5);
  EXPECT_LT(error(outputs_of(fit.head, kernel.features),
                  outputs_of(fit_ridge(plain, {0.5}, in_double).head, plain.features)),
            1e-9);
  EXPECT_LT(relative_residual(kernel, fit.head, 0.5), 1e-9);
  EXPECT_GT(relative_residual(kernel, fit.head, 0.6), 1e-2);
}

TYPED_TEST(ExactSolver, ChoosesLambdaAndReportsItsCost) {
  Random random{7};
  const Problem problem = random_problem(1100, 400, random);
  const RidgeFit fit = fit_ridge(problem, {.solver = TypeParam::value}, in_double);
  EXPECT_THAT(fit.lambda,
              testing::AllOf(testing::Gt(100), testing::Lt(2000)));  // the noise over the weights' variance is 400
  EXPECT_LT(gradient_size(problem, fit), 1e-5);
  EXPECT_GT(fit.bytes, 400 * 400 * 4);
  EXPECT_GT(fit.seconds, 0);
}

TEST(Residual, IsOneForZeroWeights) {
  Random random{8};
  const Problem problem = random_problem(30, 5, random);
  const Affine mean{Tensor<double>(2, 5), problem.weighted_mean(problem.targets, first_indices(30)).reshaped({2})};
  EXPECT_NEAR(relative_residual(problem, mean, 1), 1, 1e-12);
}

}  // namespace
}  // namespace celm::test
