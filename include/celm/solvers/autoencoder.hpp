#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include <celm/backend/decompositions.hpp>
#include <celm/data/sampling.hpp>
#include <celm/solvers/lasso.hpp>
#include <celm/solvers/pilot.hpp>
#include <celm/solvers/principal.hpp>
#include <celm/solvers/ridge.hpp>

namespace celm {

/// The ELM autoencoder (Kasun et al. 2013): H = g(gain (XW + b)) for orthogonal random W and a random unit vector
/// b, and the decoder B that solves HB = X by ridge. If H is as wide as X, B is the orthogonal matrix that fits
/// best.
struct AutoencoderProblem {
  Source samples;
  Index hidden = 0;
  Activation activation = Activation::sigmoid;
  double gain = 1;
  double lambda = 1;

  Index sparse_steps = 0;  ///< if not 0, lambda is an L1 penalty, and `solve_lasso` takes that many steps
  bool is_standardized =
      false;  ///< H sees X centred and with a mean variance of 1, and the decoder has an intercept

  bool is_square() const { return hidden == samples.shape().size() && sparse_steps == 0 && !is_standardized; }
};

struct AutoencoderFit {
  Affine hidden;
  Affine decoder;  ///< its weights are B^T
};

namespace detail {

/// B^T = the orthogonal matrix nearest to X^T H.
inline Tensor<double> solve_procrustes(const Source& samples, const Affine& hidden) {
  constexpr Index block_rows = 2048;
  const std::vector<Index> rows = first_indices(samples.size());
  Tensor<double> cross(samples.shape().size(), samples.shape().size());
  for (Index first = 0; first < samples.size(); first += block_rows) {
    const auto x =
        samples.gather<double>(Indices{rows}.subspan(first, std::min(block_rows, samples.size() - first)));
    const auto h = Source::borrow(x.batch()).through(hidden).gather<double>();
    backend::multiply<double>(backend::transposed(x), h, cross.view(), backend::Store::add);
  }
  return backend::nearest_orthogonal(std::move(cross));
}

}  // namespace detail

inline AutoencoderFit fit_autoencoder(const AutoencoderProblem& problem, const Context& context) {
  const Index inputs = problem.samples.shape().size();
  context.spare_memory(4.0 * sizeof(double) * static_cast<double>(problem.hidden) * static_cast<double>(inputs),
                       concat("an autoencoder of ", inputs, " inputs and ", problem.hidden, " nodes"));
  Random random = context.random();
  Tensor<double> weights = backend::orthonormalise(gaussian_matrix(problem.hidden, inputs, random));
  Tensor<double> bias = backend::orthonormalise(gaussian_matrix(1, problem.hidden, random));
  map(weights) *= problem.gain;
  map(bias) *= problem.gain;
  if (problem.is_standardized) {
    const Pilot<double> pilot{problem.samples, random_indices(problem.samples.size(), 512, random), true};
    if (pilot.mean_square > 0)
      map(weights) *= std::sqrt(static_cast<double>(std::max(inputs, problem.hidden)) / pilot.mean_square);
    backend::multiply<double>(pilot.centre, backend::transposed(weights), bias.view(), backend::Store::subtract);
  }
  const Affine hidden{context.keep(std::move(weights)), context.keep(std::move(bias).reshaped({problem.hidden})),
                      problem.activation};
  if (problem.is_square()) return {hidden, {context.keep(detail::solve_procrustes(problem.samples, hidden))}};

  Problem regression{.features = problem.samples.through(hidden),
                     .targets = problem.samples,
                     .intercept = problem.is_standardized};
  if (problem.sparse_steps > 0)
    return {hidden, solve_lasso(sum_equations(regression, context.precision, context), problem.lambda,
                                problem.sparse_steps, context)};
  return {hidden, fit_ridge(std::move(regression), {.lambda = problem.lambda}, context.part(0)).head};
}

}  // namespace celm
