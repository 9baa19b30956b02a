#include <celm/backend/decompositions.hpp>

#include "support/problems.hpp"

namespace celm::test {
namespace {

/// The largest entry of the objective's gradient, relative to the size that it has for zero weights.
double gradient_size(const Problem& problem, const RidgeFit& fit) {
  const Tensor<double> h = problem.features.gather<double>();
  Tensor<double> targets = problem.targets.gather<double>();
  Tensor<double> residuals = outputs_of(fit.head, problem.features);
  map(residuals) -= map(targets);
  for (Index i = 0; i < h.rows(); ++i) {
    map(residuals.view().row(i)) *= problem.weight(i);
    map(targets.view().row(i)) *= problem.weight(i);
  }
  Tensor<double> gradient = backend::product<double>(backend::transposed(residuals), h);
  map(gradient) += fit.lambda * map(fit.head.weights.as<double>());
  const double of_intercept = problem.intercept ? map(residuals).colwise().sum().abs().maxCoeff() : 0;
  return std::max(map(gradient).abs().maxCoeff(), of_intercept) /
         map(backend::product<double>(backend::transposed(targets), h)).abs().maxCoeff();
}

TEST(Ridge, TheGradientVanishesForAnyShapeWeightsAndSolver) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed};
    const Index rows = between(2, 60, random);
    Problem problem = random_problem(rows, between(1, 60, random), random);
    problem.intercept = seed % 2 == 0;
    for (Index i = 0; i < rows && seed % 3 == 0; ++i)
      problem.weights.push_back(i == 1 ? 0 : random.uniform(0.1, 5));
    for (const Solver solver : {Solver::cholesky, Solver::svd}) {
      const RidgeFit fit = fit_ridge(problem, {0.3, solver}, in_double);
      EXPECT_LT(gradient_size(problem, fit), 1e-11);
      EXPECT_EQ(fit.head.bias.empty(), !problem.intercept);
    }
  }
}

TEST(Ridge, EachPrecisionSolvesBothFormsAcrossBlocksAndTiles) {
  for (const auto& [rows, width] : {std::pair<Index, Index>{4500, 400}, {400, 4500}}) {
    Random random{1};
    const Problem problem = random_problem(rows, width, random);
    for (const auto& [precision, bound] :
         {std::pair{Precision::float64, 1e-11}, {Precision::float32, 1e-3}, {Precision::int8, 0.03}}) {
      const RidgeFit fit = fit_ridge(problem, {100}, {.precision = precision});
      EXPECT_EQ(fit.precision, precision);
      EXPECT_EQ(fit.is_dual, rows < width);
      EXPECT_LT(gradient_size(problem, fit), bound) << rows << ' ' << name_of(precision);
    }
  }
}

TEST(Ridge, LambdaZeroGivesThePseudoInverse) {
  using backend::product, backend::transposed;
  for (const auto& [rows, width] : {std::pair<Index, Index>{30, 12}, {12, 30}}) {
    Random random{2};
    const Tensor<double> a = product<double>(normal({rows, 5}, random), normal({5, width}, random));
    Tensor<double> unit(rows, rows);
    map(unit).matrix().setIdentity();
    const RidgeFit fit = fit_ridge({a, unit, false}, {0}, in_double);
    const auto inverse = Tensor<double>::from_transposed(fit.head.weights.as<double>().view());
    const Tensor<double> left = product<double>(inverse, a);
    const Tensor<double> right = product<double>(a, inverse);
    EXPECT_EQ(fit.solver, Solver::svd);
    EXPECT_LT(error(product<double>(right, a), a), 1e-11);  // Penrose's four conditions
    EXPECT_LT(error(product<double>(left, inverse), inverse), 1e-11);
    EXPECT_LT(error(Tensor<double>::from_transposed(left.view()), left), 1e-11);
    EXPECT_LT(error(Tensor<double>::from_transposed(right.view()), right), 1e-11);
  }
}

TEST(Ridge, LeastNormSharesDuplicateColumnsAndIgnoresConstantOnes) {
  const Tensor<double> features = tensor<double>({4, 3}, {1, 1, 0.1, 2, 2, 0.1, 3, 3, 0.1, 5, 5, 0.1});
  const RidgeFit fit = fit_ridge({features, tensor<double>({4, 1}, {9, 11, 13, 17})}, {0}, in_double);
  EXPECT_LT(error(fit.head.weights.as<double>(), tensor<double>({3}, {1, 1, 0})), 1e-12);
  EXPECT_NEAR(fit.head.bias.as<double>()[0], 7, 1e-12);
}

TEST(Ridge, LittleMemoryChangesThePlanButNotTheResult) {
  Random random{3};
  const Problem problem = random_problem(100, 9000, random);
  Context tight = in_double;
  tight.memory = 10'500'000;
  int passes = 0;
  tight.progress = [&](std::string_view stage, double) { passes += static_cast<int>(stage == "features"); };
  const Affine head = fit_ridge(problem, {1}, tight).head;
  EXPECT_GT(passes, 2);
  EXPECT_EQ(error(head.weights.as<double>(), fit_ridge(problem, {1}, in_double).head.weights.as<double>()), 0);
  EXPECT_THAT(failure([&] { fit_ridge(problem, {1}, {.memory = 1'000'000}); }), says("needs", "MB of memory"));
}

TEST(Ridge, BadInputIsNamed) {
  Random random{4};
  Problem problem = random_problem(10, 3, random);
  EXPECT_THAT(failure<UsageError>([&] { fit_ridge(problem, {-1}); }), says("lambda is -1"));
  problem.weights.assign(10, 0);
  EXPECT_THAT(failure([&] { fit_ridge(problem, {1}); }), says("no samples of positive weight"));
  problem.weights.assign(3, 1);
  EXPECT_THAT(failure([&] { fit_ridge(problem, {1}); }), says("10 samples but 3"));
}

}  // namespace
}  // namespace celm::test
