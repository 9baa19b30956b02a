#include <celm/solvers/normal_equations.hpp>

namespace celm {

NormalEquations NormalEquations::merged(const NormalEquations& more) const {
  if (more.outputs() < outputs())
    throw Error("equations of ", outputs(), " outputs cannot take rows of ", more.outputs());
  const double total = weight + more.weight;
  if (!(total > 1e-12 * weight)) throw Error("no rows would be left in the equations");
  const double between = weight * more.weight / total;
  Tensor<double> gap = more.means.expect({width()}).as<double>();
  Tensor<double> target_gap = more.target_means.as<double>();
  map(gap.values()) -= map(means.as<double>().values());
  map(target_gap.values().first(outputs())) -= map(target_means.as<double>().values());

  Tensor<double> new_scatter = more.scatter.as<double>();
  Tensor<double> new_cross = more.cross.as<double>();
  map(new_scatter.values()) += map(scatter.expect({row_start(width())}).as<double>().values());
  map(new_cross).leftCols(outputs()) += map(cross.expect({width(), outputs()}).as<double>());
  for (Index i = 0; i < width(); ++i) {
    map(new_scatter.values().subspan(row_start(i), i + 1)) += between * gap[i] * map(gap.values().first(i + 1));
    map(new_cross.view().row(i)) += between * gap[i] * map(target_gap.values());
  }
  const auto blend = [&](const Weights& newer, Tensor<double> step) {
    map(step.values()) = map(newer.as<double>().values()) - weight / total * map(step.values());
    return step;
  };
  return {total, std::move(new_scatter), std::move(new_cross), blend(more.means, gap),
          blend(more.target_means, target_gap)};
}

NormalEquations NormalEquations::scaled(double factor) const {
  const auto times = [factor](const Weights& sums) {
    Tensor<double> result = sums.as<double>();
    map(result.values()) *= factor;
    return result;
  };
  return {factor * weight, times(scatter), times(cross), means, target_means};
}

NormalEquations NormalEquations::with_outputs(Indices places, Index count) const {
  Tensor<double> new_cross(width(), count);
  Tensor<double> new_means{Shape{count}};
  for (Index k = 0; k < outputs(); ++k) {
    map(new_cross).col(places[k]) = map(cross.expect({width(), std::ssize(places)}).as<double>()).col(k);
    new_means[places[k]] = target_means.as<double>()[k];
  }
  return {weight, scatter, std::move(new_cross), means, std::move(new_means)};
}

NormalEquations NormalEquations::with_features(Indices columns) const {
  auto some = Tensor<double>::uninitialized({row_start(std::ssize(columns))});
  const Tensor<double>& all = scatter.as<double>();
  for (Index i = 0; i < std::ssize(columns); ++i) {
    for (Index j = 0; j <= i; ++j)
      some[row_start(i) + j] = all[row_start(std::max(columns[i], columns[j])) + std::min(columns[i], columns[j])];
  }
  return {weight, std::move(some), cross.as<double>().pick(columns), means.as<double>().pick(columns),
          target_means};
}

RidgeSystem<double> NormalEquations::system(const Context& context) const {
  context.spare_memory(backend::SymmetricMatrix<double>::bytes(width()),
                       concat("a ridge fit of ", width(), " features"));
  RidgeSystem<double> result{backend::SymmetricMatrix<double>{width()},
                             cross.expect({width(), outputs()}).as<double>()};
  const double* const packed = scatter.expect({row_start(width())}).as<double>().data();
  for (Index i = 0; i < width(); ++i) result.matrix.set_row(i, packed + row_start(i));
  return result;
}

Affine NormalEquations::head(const Tensor<double>& solution, const Context& context) const {
  auto weights = Tensor<double>::from_transposed(solution.view());
  Tensor<double> bias = target_means.as<double>();
  backend::multiply<double>(weights, means.as<double>(), bias.view(), backend::Store::subtract);
  return {context.keep(std::move(weights)), context.keep(std::move(bias))};
}

Affine NormalEquations::solve(double lambda, const Context& context) const {
  RidgeSystem<double> equations = system(context);
  if (!equations.factorise(lambda, context, "solving"))
    throw Error("the equations are singular at lambda ", lambda, ": give a larger one");
  return head(equations.solve(equations.sides), context);
}

}  // namespace celm
