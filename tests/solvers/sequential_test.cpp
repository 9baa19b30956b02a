#include <Eigen/Cholesky>

#include <celm/solvers/graph.hpp>
#include <celm/solvers/online.hpp>

#include "support/problems.hpp"

namespace celm::test {
namespace {

Problem rows_between(const Problem& problem, Index first, Index end) {
  return problem.subset(Indices{first_indices(end)}.subspan(first));
}

TEST(Sequential, AddingAndRemovingRowsGivesTheBatchFit) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random{seed};
    const Index rows = seed == 0 ? 700 : between(6, 60, random);
    Problem all = random_problem(rows, seed == 0 ? 400 : between(1, 40, random), random);
    all.intercept = seed % 2 == 0;
    for (Index i = 0; i < rows; ++i) all.weights.push_back(random.uniform(0.2, 3));
    const Index border = between(1, rows - 2, random);
    const Problem early = rows_between(all, 0, border);
    const Problem late = rows_between(all, border, rows);
    const auto batch = [](const Problem& problem) { return fit_ridge(problem, {0.7}, in_double).head; };

    OnlineRidge online{0.7};
    online.add(early);
    EXPECT_LT(weight_error(online.head(in_double), batch(early)), 1e-9) << seed;
    online.add(late);
    EXPECT_LT(weight_error(online.head(in_double), batch(all)), 1e-9) << seed;
    online.remove(early);
    EXPECT_LT(weight_error(online.head(in_double), batch(late)), 1e-8) << seed;

    const auto sum = [](const Problem& problem) { return sum_equations(problem, Precision::float64); };
    EXPECT_LT(weight_error(sum(early).merged(sum(late)).solve(0.7, in_double), batch(all)), 1e-9) << seed;
    EXPECT_LT(weight_error(sum(all).without(sum(early)).solve(0.7, in_double), batch(late)), 1e-9) << seed;
    EXPECT_THAT(failure([&] { sum(all).without(sum(all)); }), says("no rows would be left"));
  }
}

TEST(Sequential, ForgettingWeighsEarlierBatchesAndLambdaLess) {
  Random random{1};
  Problem problem = random_problem(30, 6, random);
  const RidgeFit fit = fit_ridge(
      problem, {.lambda = 2, .solver = Solver::os_elm, .tuning = {.batch = 10, .forgetting = 0.5}}, in_double);
  for (const double weight : {0.25, 0.5, 1.0})
    problem.weights.edit().insert(problem.weights.edit().end(), 10, weight);
  EXPECT_LT(weight_error(fit.head, fit_ridge(problem, {0.5}, in_double).head), 1e-10);
}

TEST(Sequential, OnlineRidgeNamesMisuse) {
  Random random{2};
  OnlineRidge online{1};
  EXPECT_THAT(failure([&] { online.head(); }), says("not seen any rows"));
  online.add(random_problem(3, 6, random));
  EXPECT_THAT(failure([&] { online.add(random_problem(3, 7, random)); }), says("6 features"));
  EXPECT_THAT(failure([&] { online.remove(random_problem(2, 6, random)); }), says("not in the fit"));
}

Eigen::MatrixXd matrix_of(const Tensor<double>& values) { return map(values).matrix(); }

/// If all rows are alike, so are the batches, whichever rows they get.
TEST(Sequential, EachBatchInheritsFromTheLast) {
  Random random{3};
  const Problem one = random_problem(1, 4, random);
  Problem copies = one.subset(std::vector<Index>(15, 0));
  copies.intercept = false;
  const Eigen::MatrixXd h = matrix_of(copies.features.gather<double>()).topRows(5);
  const Eigen::MatrixXd t = matrix_of(copies.targets.gather<double>()).topRows(5);
  Eigen::MatrixXd beta = Eigen::MatrixXd::Zero(4, 2);
  for (const double eta : {0, 6, 6})
    beta = (h.transpose() * h + (2 + eta) * Eigen::MatrixXd::Identity(4, 4))
               .llt()
               .solve(h.transpose() * t + eta * beta)
               .eval();
  const RidgeFit fit = fit_ridge(
      copies, {.lambda = 2, .solver = Solver::b_elm, .tuning = {.batch = 5, .inheritance = 3}}, in_double);
  EXPECT_EQ(fit.iterations, 3);
  EXPECT_LT((matrix_of(fit.head.weights.as<double>()).transpose() - beta).norm(), 1e-10);
}

TEST(Manifold, TheGraphJoinsEachRowToItsNearest) {
  Random random{4};
  const Tensor<double> points = normal({300, 5}, random);
  std::set<std::pair<Index, Index>> expected;
  for (Index i = 0; i < points.rows(); ++i) {
    std::vector<Index> order = first_indices(points.rows());
    std::ranges::sort(order, {}, [&](Index j) { return (map(points).row(i) - map(points).row(j)).square().sum(); });
    for (const Index j : Indices{order}.subspan(1, 3)) expected.emplace(std::min(i, j), std::max(i, j));
  }
  EXPECT_THAT(neighbour_graph(points, 3, random), testing::ElementsAreArray(expected));
}

TEST(Manifold, AnySolverAddsTheLaplacianOfAllRows) {
  Random random{5};
  Problem problem = random_problem(40, 5, random);
  const Edges edges = neighbour_graph(problem.features, 7, random);
  Eigen::MatrixXd h = Eigen::MatrixXd::Ones(40, 6);
  h.leftCols(5) = matrix_of(problem.features.gather<double>());
  const Eigen::MatrixXd t = matrix_of(problem.targets.gather<double>());
  const auto error_with = [&](Index labelled, Solver solver) {
    problem.weights.edit().assign(labelled, 1);
    problem.weights.edit().resize(40, 0);
    Eigen::MatrixXd matrix = h.topRows(labelled).transpose() * h.topRows(labelled);
    matrix.diagonal().head(5).array() += 0.3;
    for (const auto& [a, b] : edges)
      matrix += 2.0 * static_cast<double>(labelled) / static_cast<double>(edges.size()) *
                (h.row(a) - h.row(b)).transpose() * (h.row(a) - h.row(b));
    const RidgeFit fit =
        fit_ridge(problem, {.lambda = 0.3, .solver = solver, .tuning = {.manifold = 2}}, in_double);
    return (matrix_of(outputs_of(fit.head, problem.features)) -
            h * matrix.llt().solve(h.topRows(labelled).transpose() * t.topRows(labelled)))
        .norm();
  };
  for (const Solver solver : {Solver::automatic, Solver::qr, Solver::eigen})
    EXPECT_LT(error_with(10, solver), 1e-9);
  EXPECT_LT(error_with(40, Solver::b_elm), 1e-9);
}

}  // namespace
}  // namespace celm::test
