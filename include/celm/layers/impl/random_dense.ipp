#include <celm/data/sampling.hpp>
#include <celm/layers/random_dense.hpp>
#include <celm/solvers/pilot.hpp>

namespace celm {

struct RandomDense::Pool {
  Pilot<double> pilot;
  std::vector<Index> labels;

  auto row(Index index) const { return map(pilot.rows.view().row(index)); }
};

void RandomDense::fit(const Dataset& input, const Context& context) {
  const Index inputs = input.shape().size();
  const bool draws_samples = nodes == Nodes::rbf || nodes == Nodes::constrained;
  const Index pool = draws_samples ? std::max<Index>(hidden, 256) : 256;
  context.spare_memory(2.0 * sizeof(double) * static_cast<double>(inputs) * static_cast<double>(outputs() + pool),
                       concat("a dense layer of ", inputs, " inputs and ", hidden, " nodes"));
  const std::vector<Index> rows = random_indices(input.size(), pool, context.random());
  const Pool sample{{input.samples, rows, true}, pick(input.labels, rows)};
  if (nodes == Nodes::rbf) {
    rounded = false;  // the last input is far larger than the others
    centre = context.keep(sample.pilot.centre);
  }
  auto w = Tensor<double>::uninitialized({outputs(), inputs + (nodes == Nodes::rbf ? 1 : 0)});
  Tensor<double> b{Shape{outputs()}};
  parallel_ranges(outputs(), 64, [&](Index first, Index count) {
    for (Index node = first; node < first + count; ++node) {
      Random random{Random::derive(context.seed, static_cast<std::uint64_t>(node))};
      b[node] = draw(node, sample, random, w.view().row(node));
      if (nodes != Nodes::rbf) b[node] -= (map(w.view().row(node)) * map(sample.pilot.centre.values())).sum();
    }
  });
  weights = context.keep_matrix(std::move(w), rounded);
  bias = context.keep(std::move(b));
}

double RandomDense::draw(Index node, const Pool& pool, Random& random, std::span<double> w) const {
  const double mean_square = pool.pilot.mean_square > 0 ? pool.pilot.mean_square : 1;
  if (nodes == Nodes::constrained) return draw_between_classes(pool, random, w);
  if (nodes == Nodes::rbf) {
    const auto sample = pool.row(node % pool.pilot.rows.rows());
    const double width = gain * gain / mean_square * std::exp2(random.uniform(-2.5, -0.5));
    map(w.first(w.size() - 1)) = 2 * width * sample;
    w.back() = -width;
    return -width * sample.square().sum();
  }
  if (nodes == Nodes::fourier) {
    for (double& value : w) value = gain * random.normal() / std::sqrt(mean_square);
    return random.uniform(0, 2 * std::numbers::pi);
  }
  const bool is_bump = activation == Activation::gaussian || activation == Activation::wavelet;
  const double spread = nodes == Nodes::polynomial ? 0.5 : gain / (nodes == Nodes::complex || is_bump ? 2 : 1);
  const double bound = spread * std::sqrt(3 / mean_square);
  for (double& value : w) value = random.uniform(-bound, bound);
  return spread * random.uniform(-2, 2);
}

double RandomDense::draw_between_classes(const Pool& pool, Random& random, std::span<double> w) const {
  Index a = 0;
  Index b = 0;
  double square = 0;
  for (int attempt = 0; attempt < 100; ++attempt) {
    a = random.below(pool.pilot.rows.rows());
    b = random.below(pool.pilot.rows.rows());
    square = (pool.row(a) - pool.row(b)).square().sum();
    if (square > 1e-3 * pool.pilot.mean_square && (pool.labels.empty() || pool.labels[a] != pool.labels[b])) break;
  }
  map(w) = (square > 0 ? 2 * gain / square : 0) * (pool.row(a) - pool.row(b));
  return -(map(w) * (pool.row(a) + pool.row(b))).sum() / 2;
}

}  // namespace celm
