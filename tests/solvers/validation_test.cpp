#include <set>

#include <celm/solvers/hold_out.hpp>
#include <celm/solvers/lambda_path.hpp>
#include <celm/solvers/leave_one_out.hpp>

#include "support/problems.hpp"

namespace celm::test {
namespace {

TEST(Validation, LeaveOneOutEqualsRefitting) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed};
    Problem problem = random_problem(14, seed % 2 == 0 ? 4 : 40, random);
    problem.intercept = seed / 2 % 2 == 0;
    for (Index i = 0; i < 14; ++i) problem.weights.push_back(seed < 4 ? 1 : random.uniform(0.2, 3));
    const std::vector<Index> rows = first_indices(14);
    for (const double lambda : {1e-6, 2.0}) {
      Tensor<double> expected(14, 2);
      for (const Index row : rows) {
        Problem others = problem;
        others.weights.edit()[row] = 0;
        const Affine head = fit_ridge(others, {lambda, Solver::svd}, in_double).head;
        copy(outputs_of(head, problem.features).view().row_range(row, 1), expected.view().row_range(row, 1));
      }
      EXPECT_LT(error(LeaveOneOut{problem, rows, in_double}.outputs(std::array{lambda}), expected), 1e-6);
    }
  }
}

TEST(Validation, LeavingGroupsOutEqualsRefitting) {
  Random random{1};
  Problem problem = random_problem(15, 9, random);
  problem.groups = {0, 0, 0, 1, 2, 2, 3, 3, 3, 3, 3, 4, 5, 6, 6};
  for (Index i = 0; i < 15; ++i) problem.weights.push_back(random.uniform(0.2, 3));
  const std::vector<Index> rows = first_indices(15);
  Tensor<double> expected(15, 2);
  for (const Index row : rows) {
    Problem others = problem;
    for (const Index other : rows)
      others.weights.edit()[other] *= problem.groups[other] == problem.groups[row] ? 0 : 1;
    const Affine head = fit_ridge(others, {0.3, Solver::svd}, in_double).head;
    copy(outputs_of(head, problem.features).view().row_range(row, 1), expected.view().row_range(row, 1));
  }
  EXPECT_LT(error(LeaveOneOut{problem, rows, in_double}.outputs(std::array{0.3}), expected), 1e-9);
}

TEST(Validation, NoClassIsWhollyHeldOut) {
  std::vector<Index> labels = first_indices(100);
  for (Index& label : labels) label %= 70;
  const Dataset data = Dataset::labelled(Tensor<float>(100, 1), labels);
  const Dataset fitted = data.subset(fitting_rows(data, {}));
  EXPECT_EQ(fitted.size(), 80);
  EXPECT_EQ(std::set(fitted.labels.begin(), fitted.labels.end()).size(), 70);
}

TEST(Validation, ALabelWithoutAnOutputIsRefused) {
  Random random{1};
  for (const Index label : {-1, 2}) {
    Problem problem = random_problem(3, 2, random);
    problem.labels = {0, 1, label};
    EXPECT_THAT(failure([&] { fit_ridge(problem, {}); }), says("no class", "among 2"));
  }
}

TEST(Validation, OneFactorServesAGridOfLambdas) {
  constexpr Index outputs = 260;  // more than one group of columns
  Random random{1};
  const Tensor<double> a = normal({200, 150}, random);
  RidgeSystem<double> unfactorised{backend::SymmetricMatrix<double>{200},
                                   backend::product<double>(a, normal({150, outputs}, random))};
  backend::add_gram<double>(unfactorised.matrix, a);
  const auto factorised = [&](double lambda) {
    RidgeSystem<double> system = unfactorised;
    EXPECT_TRUE(system.factorise(lambda, {}, ""));
    return system;
  };
  const std::vector<double> lambdas = lambda_grid(10, 4);
  const Tensor<double> path = solve_path(factorised(10), 10, lambdas);
  for (Index k = 0; k < std::ssize(lambdas); ++k) {
    EXPECT_LT(error(Tensor<double>::from(path.view().col_range(outputs * k, outputs)),
                    factorised(lambdas[k]).solve(unfactorised.sides)),
              std::abs(k - 4) <= 2 ? 1e-3 : 0.1)
        << lambdas[k];
  }
}

TEST(Validation, HeldOutScoresOfManyOutputsAreThoseOfAFitToTheRest) {
  for (const Index width : {40, 1200}) {
    Random random{3};
    Problem problem = random_problem(1100, width, random, 60);
    const Validation found = fit_ridge(problem, {.solver = Solver::cholesky}, in_double).validation.value();
    problem.weights = std::vector<double>(1100, 1);
    for (const Index row : found.rows) problem.weights.edit()[row] = 0;
    const RidgeFit rest = fit_ridge(problem, {found.lambda, Solver::cholesky}, in_double);
    EXPECT_LT(gradient_size(problem, rest), 1e-9) << width;
    EXPECT_LT(error(found.outputs.as<float>(), outputs_of(rest.head, problem.features.subset(found.rows))), 0.02)
        << width;
  }
}

TEST(Validation, TheChosenLambdaIsNearlyTheBestOnNewData) {
  for (const auto& [rows, width] : {std::pair<Index, Index>{150, 140}, {1100, 800}, {1100, 1200}}) {
    Random random{2};
    const Problem all = random_problem(rows + 1000, width, random, 8);
    std::vector<Index> fresh = first_indices(rows + 1000);
    fresh.erase(fresh.begin(), fresh.begin() + rows);
    const Problem problem{all.features.subset(first_indices(rows)), all.targets.subset(first_indices(rows))};
    const auto loss = [&](std::optional<double> lambda) {
      const Affine head = fit_ridge(problem, {lambda}).head;
      return (map(outputs_of(head, all.features.subset(fresh))) - map(all.targets.gather<double>(fresh)))
          .square()
          .mean();
    };
    // With weights of variance 1 / width and noise of variance 1, the best lambda is the width.
    EXPECT_LT(loss(std::nullopt), 1.05 * loss(static_cast<double>(width))) << rows << 'x' << width;
  }
}

TEST(Validation, NoGroupLiesOnBothSides) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random{seed};
    Problem problem = random_problem(90, 1, random);
    for (Index i = 0; i < 90; ++i) problem.groups.push_back(random.below(12) * 1000);
    const std::vector<Index> rows = shuffled_rows(problem, seed);
    const Index held_out = holdout_size(problem, rows);
    std::set<Index> fitted;
    for (const Index row : Indices{rows}.first(90 - held_out)) fitted.insert(problem.groups[row]);
    EXPECT_GT(held_out, 0);
    for (const Index row : Indices{rows}.last(held_out)) EXPECT_FALSE(fitted.contains(problem.groups[row]));
  }
}

}  // namespace
}  // namespace celm::test
