#include <celm/data/cache.hpp>
#include <celm/data/sampling.hpp>
#include <celm/layers/project.hpp>
#include <celm/solvers/principal.hpp>

namespace celm {

Dataset Project::fit(Dataset input, const Context& context) {
  const Index inputs = input.shape().size();
  const std::vector<Index> chosen = random_indices(input.size(), samples, context.random());
  context.spare_memory(
      static_cast<double>(inputs + count) * static_cast<double>(4 * std::ssize(chosen) + 32 * count),
      concat("projecting ", inputs, " features to ", count));
  input.samples = cached(input.samples, chosen, context);
  Tensor<float> rows = input.samples.gather(chosen);
  const Tensor<float> mean = remove_column_means(rows);
  auto [squares, directions] = principal_directions(rows, count, context.part(0).random());
  whiten(squares, directions, 1e-4, whitening);
  const double total = (map(squares).col(0).max(0) * map(directions).square().rowwise().sum()).sum();

  Tensor<double> all(count, inputs);
  if (total > 0)
    map(all).topRows(directions.rows()) =
        length * map(directions) * std::sqrt(static_cast<double>(rows.rows()) / total);
  Tensor<double> shift(count, 1);
  backend::multiply<double>(all, backend::transposed(mean.cast<double>()), shift.view(), backend::Store::subtract);
  weights = context.keep_matrix(std::move(all), rounded);
  bias = context.keep(std::move(shift).reshaped({count}));
  return input.through(*this);
}

}  // namespace celm
