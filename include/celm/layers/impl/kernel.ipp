#include <celm/data/cache.hpp>
#include <celm/data/sampling.hpp>
#include <celm/layers/kernel.hpp>
#include <celm/solvers/hold_out.hpp>
#include <celm/solvers/nystrom.hpp>
#include <celm/solvers/principal.hpp>
#include <celm/solvers/ridge.hpp>

namespace celm {

Dataset Kernel::fit(Dataset input, const Context& context) {
  const bool takes_all = count >= input.size();
  const bool mixes = nystrom && !takes_all;
  const auto side = static_cast<double>(count);
  context.spare_memory(side * (24 * static_cast<double>(input.shape().size()) + (mixes ? 24 * side : 0)),
                       concat(count, " landmarks"));
  input.samples = cached(input.samples, first_indices(input.size()), context);
  const std::vector<Index> candidates = fitting_rows(input, context);
  if (kernels.rbf > 0 && kernels.gamma == 0) kernels.gamma = best_gamma(input, candidates, context);

  const bool has_enough = count <= std::ssize(candidates);
  const Source pool = has_enough ? input.samples.subset(candidates) : input.samples;
  const Source chosen =
      takes_all ? input.samples : pool.subset(random_indices(pool.size(), count, context.random()));
  place(chosen, context);
  if (mixes)
    mixing = context.keep(
        nystrom_mixing(kernel_between(chosen), context.precision == Precision::float64 ? 1e-11 : 1e-5, count));
  Dataset output = input.through(*this);
  output.is_kernel = takes_all;
  return output;
}

void Kernel::place(const Source& chosen, const Context& context) {
  Tensor<double> rows = chosen.gather<double>();
  Tensor<double> mean = remove_column_means(rows).reshaped({rows.cols()});
  const double spread = std::sqrt(map(rows).square().sum() / static_cast<double>(rows.rows()));
  Tensor<double> factors{Shape{2}};
  factors[0] = spread > 1e-12 * map(mean).abs().maxCoeff() ? 1 / spread : 1;
  Tensor<double> all(count, rows.cols());
  map(all).topRows(rows.rows()) = factors[0] * map(rows);
  auto lowest = Tensor<double>::from(all.view().row_range(0, 1));
  for (Index i = 1; i < rows.rows(); ++i) map(lowest.values()) = map(lowest.values()).min(map(all.view().row(i)));
  if (const double depth = -map(lowest).sum(); depth > 1e-9) factors[1] = 1 / depth;
  landmarks = context.keep(std::move(all));
  centre = context.keep(std::move(mean));
  scales = context.keep(std::move(factors));
  mixing = {};
}

backend::SymmetricMatrix<double> Kernel::kernel_between(const Source& chosen) const {
  backend::SymmetricMatrix<double> kernel{count};
  chosen.through(*this).visit<double>(first_indices(count), [&](Index first, Batch<double> rows) {
    for (Index i = first; i < first + rows.size; ++i) kernel.set_row(i, rows.sample(i - first));
  });
  return kernel;
}

double Kernel::best_gamma(const Dataset& input, std::vector<Index> rows, const Context& context) const {
  constexpr double usual = 0.5;
  if (input.labels.empty() && !input.has_targets()) return usual;
  rows.resize(std::min<std::size_t>(rows.size(), 500));
  Dataset some = input.subset(rows);
  some.samples = some.samples.gather<double>();
  Kernel trial{.count = some.size(), .kernels = kernels};
  trial.place(some.samples, context);
  std::pair best{std::numeric_limits<double>::infinity(), usual};
  for (int step = -3; step <= 6; ++step) {
    trial.kernels.gamma = usual * std::pow(3, step);
    Problem problem = Problem::of(some.through(trial));
    problem.is_kernel = true;
    const std::optional<Validation> validation =
        fit_ridge(problem, {.solver = Solver::eigen}, context.quiet()).validation;
    if (!validation) return usual;
    if (validation->loss > 1.2 * best.first && step > 0) break;
    if (validation->loss < 0.99 * best.first) best = {validation->loss, trial.kernels.gamma};
  }
  return best.second;
}

}  // namespace celm
