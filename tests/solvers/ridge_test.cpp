#include <celm/backend/decompositions.hpp>

#include "support/problems.hpp"

namespace celm::test {
namespace {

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
  problem.weights.edit().assign(10, 0);
  EXPECT_THAT(failure([&] { fit_ridge(problem, {1}); }), says("no samples of positive weight"));
  problem.weights.edit().assign(3, 1);
  EXPECT_THAT(failure([&] { fit_ridge(problem, {1}); }), says("10 samples but 3"));
}

}  // namespace
}  // namespace celm::test
