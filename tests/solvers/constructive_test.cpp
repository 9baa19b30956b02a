#include <celm/solvers/principal.hpp>
#include <celm/solvers/pruning.hpp>

#include "support/problems.hpp"

namespace celm::test {
namespace {

/// The outputs of one node after another, as the papers write it.
Tensor<double> incremental_outputs(const Problem& problem, Solver solver) {
  Tensor<double> h = problem.features.gather<double>();
  Tensor<double> t = problem.targets.gather<double>();
  remove_column_means(h);
  const Tensor<double> mean = remove_column_means(t);
  Tensor<double> fit{t.shape()};
  for (Index k = 0; k < t.cols(); ++k) {
    for (Index j = 0; j < h.cols(); ++j) {
      const Eigen::ArrayXd way = map(h).col(j) - (solver == Solver::convex_i_elm ? 1 : 0) * map(fit).col(k);
      map(fit).col(k) += (way * (map(t).col(k) - map(fit).col(k))).sum() / way.square().sum() * way;
    }
  }
  map(fit).rowwise() += map(mean.values());
  return fit;
}

TEST(Constructive, IncrementalSolversFollowThePapersAcrossBlocks) {
  for (const Index width : {12, 2100}) {
    Random random{1};
    Tensor<double> features = normal({60, width}, random);
    for (Index j = 0; j < width; ++j) {  // of falling size, so that the blocks keep their order
      auto all = map(features);
      all.col(j) -= all.col(j).mean();
      all.col(j) = 3 + all.col(j) / std::sqrt(all.col(j).square().mean()) *
                           (2 - static_cast<double>(j) / static_cast<double>(width));
    }
    const Problem problem{features, normal({60, 2}, random)};
    for (const Solver solver : {Solver::i_elm, Solver::convex_i_elm}) {
      const RidgeFit fit = fit_ridge(problem, {0, solver}, in_double);
      EXPECT_EQ(fit.iterations, width);
      EXPECT_LT(error(outputs_of(fit.head, problem.features), incremental_outputs(problem, solver)), 1e-9)
          << width << name_of(solver);
    }
  }
}

TEST(Constructive, IncrementalSolversStopAtTheirTarget) {
  Random random{2};
  const Problem problem = random_problem(40, 300, random);
  Tensor<double> centred = problem.targets.gather<double>();
  remove_column_means(centred);
  for (const Solver solver : {Solver::i_elm, Solver::convex_i_elm}) {
    const RidgeFit fit = fit_ridge(problem, {.lambda = 0, .solver = solver, .tuning = {.target = 0.2}}, in_double);
    const double left =
        (map(outputs_of(fit.head, problem.features)) - map(problem.targets.gather<double>())).square().sum();
    EXPECT_THAT(left / map(centred).square().sum(), testing::AllOf(testing::Le(0.2), testing::Gt(0.15)));
    EXPECT_EQ((map(fit.head.weights.as<double>()).row(0) != 0).count(), fit.iterations);
  }
}

double ridge_loss(const Problem& problem, double lambda) {
  const Affine head = fit_ridge(problem, {lambda}, in_double).head;
  return (map(outputs_of(head, problem.features)) - map(problem.targets.gather<double>())).square().sum() +
         lambda * map(head.weights.as<double>()).square().sum();
}

TEST(Constructive, SelectionTakesTheGroupThatLowersTheLossMost) {
  for (const auto& [groups, size] : {std::pair<Index, Index>{9, 1}, {5, 45}}) {  // the second fills the panel
    Random random{3};
    const Problem problem = random_problem(120, groups * size, random);
    ForwardSelection selection{sum_equations(problem, Precision::float64).system({}), 4, size};
    std::vector<Index> left = first_indices(groups);
    std::vector<Index> taken;
    const auto with_group = [&, count = size](Index group) {
      std::vector<Index> columns = taken;
      for (Index j = 0; j < count; ++j) columns.push_back(group * count + j);
      return columns;
    };
    while (!left.empty()) {
      const Index best = std::ranges::min(
          left, {}, [&](Index group) { return ridge_loss(with_columns(problem, with_group(group)), 4); });
      ASSERT_EQ(selection.next(), best);
      taken = with_group(best);
      std::erase(left, best);
    }
  }
}

TEST(Constructive, ThePressOfEachPrefixEqualsRefitting) {
  Random random{4};
  const Problem problem = random_problem(15, 4, random);
  const std::vector<double> press =
      press_of_prefixes(problem, first_indices(15), sum_equations(problem, Precision::float64), 0.5, {});
  for (Index count = 1; count <= 4; ++count) {
    double expected = 0;
    for (Index row = 0; row < 15; ++row) {
      Problem others = with_columns(problem, first_indices(count));
      others.weights.edit().assign(15, 1);
      others.weights.edit()[row] = 0;
      const Tensor<double> outputs = outputs_of(fit_ridge(others, {0.5}, in_double).head, others.features);
      expected += (map(outputs) - map(problem.targets.gather<double>())).row(row).square().sum();
    }
    EXPECT_NEAR(press[count - 1], expected, 1e-5 * expected);
  }
}

TEST(Constructive, OpElmKeepsJustTheNodesThatMatter) {
  Random random{5};
  const Tensor<double> features = normal({3000, 30}, random);
  Tensor<double> targets = normal({3000, 1}, random);
  map(targets).col(0) += map(features).col(4) - map(features).col(21);
  const RidgeFit fit = fit_ridge({features, targets}, {.solver = Solver::op_elm}, in_double);
  Tensor<double> planted(1, 30);
  planted[4] = 1;
  planted[21] = -1;
  EXPECT_EQ(fit.iterations, 2);
  EXPECT_LT(error(fit.head.weights.as<double>(), planted), 0.15);
}

}  // namespace
}  // namespace celm::test
