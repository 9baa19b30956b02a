#include <celm/data/cache.hpp>
#include <celm/layers/embed.hpp>
#include <celm/solvers/graph.hpp>
#include <celm/solvers/ridge.hpp>

namespace celm {

void Embed::fit(const Dataset& input, const Context& context) {
  const Index width = input.shape().size();
  if (input.size() < 2) throw Error("embed needs at least two samples");
  context.spare_memory(48 * std::pow(width, 2), concat("embedding ", width, " features"));
  const Source rows = cached(input.samples, first_indices(input.size()), context);
  const auto sum = [&](const Source& some, bool is_centred) {
    return sum_equations({some, Tensor<float>(some.size(), 1), is_centred}, Precision::float64, context);
  };
  RidgeSystem<double> roughness =
      sum(differences(rows, neighbour_graph(rows, neighbours, context.random())), false).system(context);
  if (!roughness.factorise(floor * roughness.matrix.mean_diagonal() + 1e-30, context, "embedding"))
    throw Error("embed: the floor is too low for these features");

  // With FF^T on the right side, F^-1 H^T H F^-T has the eigenvectors F^T v.
  const NormalEquations spread = sum(rows, true);
  Tensor<double> matrix = spread.system(context).matrix.dense();
  map(matrix).matrix().triangularView<Eigen::StrictlyUpper>() = map(matrix).matrix().transpose();
  backend::solve_lower(roughness.matrix, matrix.view());
  matrix = Tensor<double>::from_transposed(matrix.view());
  backend::solve_lower(roughness.matrix, matrix.view());
  const backend::Eigensystem eigen = backend::eigensystem(std::move(matrix));
  auto columns = Tensor<double>::from_transposed(eigen.vectors.view().row_range(0, count));
  backend::solve_upper(roughness.matrix, columns.view());
  for (Index k = 0; k < count; ++k)
    map(columns).col(k) *=
        eigen.values[k] > 1e-9 * eigen.values[0] ? std::sqrt(spread.weight / eigen.values[k]) : 0;

  Tensor<double> shift{Shape{count}};
  backend::multiply<double>(backend::transposed(columns), spread.means.as<double>(), shift.view(),
                            backend::Store::subtract);
  weights = context.keep(Tensor<double>::from_transposed(columns.view()));
  bias = context.keep(std::move(shift));
}

}  // namespace celm
