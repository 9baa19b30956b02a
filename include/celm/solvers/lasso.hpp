#pragma once

#include <celm/solvers/normal_equations.hpp>

namespace celm {

/// Minimises |HB - T|^2 + penalty |B|_1 by that many steps of FISTA (Beck and Teboulle 2009), from zero. Few steps
/// also leave out the weak directions of H, as a large ridge penalty does.
inline Affine solve_lasso(const NormalEquations& equations, double penalty, Index steps, const Context& context) {
  const RidgeSystem<double> system = equations.system(context);
  double largest = 0;  // eigenvalue of H^T H, by the power method
  Tensor<double> probe(equations.width(), 1);
  Random random = context.random();
  for (double& value : probe.values()) value = random.normal();
  for (int round = 0; round < 40; ++round) {
    probe = backend::symmetric_product(system.matrix, probe);
    largest = std::sqrt(map(probe).square().sum()) + std::numeric_limits<float>::min();
    map(probe) /= largest;
  }
  const double rate = 1 / (1.05 * largest);

  Tensor<double> solution{system.sides.shape()};
  Tensor<double> ahead = solution;
  double pace = 1;
  for (Index step = 0; step < steps; ++step) {
    context.report("sparse weights", step, steps);
    Tensor<double> next = backend::symmetric_product(system.matrix, ahead);
    map(next) = map(ahead) - rate * (map(next) - map(system.sides));
    map(next) -= map(next).max(-rate * penalty / 2).min(rate * penalty / 2);
    const double last_pace = std::exchange(pace, (1 + std::sqrt(1 + 4 * pace * pace)) / 2);
    map(ahead) = map(next) + (last_pace - 1) / pace * (map(next) - map(solution));
    solution = std::move(next);
  }
  return equations.head(solution, context);
}

}  // namespace celm
