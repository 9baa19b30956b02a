#include <map>

#include <celm/data/cache.hpp>
#include <celm/layers/correlate.hpp>
#include <celm/solvers/graph.hpp>
#include <celm/solvers/hold_out.hpp>
#include <celm/solvers/principal.hpp>

namespace celm {
namespace {

/// The weighted differences between neighbours of one class. Samples without labels count as one class.
Tensor<double> local_differences(const Dataset& data, Index split, Index neighbours, Random random) {
  std::map<Index, std::vector<Index>> classes;
  for (Index i = 0; i < data.size(); ++i) classes[data.labels.empty() ? 0 : data.labels[i]].push_back(i);
  Edges edges;
  for (const auto& entry : classes) {
    const std::vector<Index>& members = entry.second;
    for (const auto& [a, b] : neighbour_graph(data.samples.subset(members), neighbours, random))
      edges.emplace_back(members[a], members[b]);
  }
  Tensor<double> rows = differences(data.samples, edges).gather<double>();
  for (const auto view : {rows.view().col_range(0, split), rows.view().col_range(split, rows.cols())}) {
    const double mean_square = map(view).square().sum() / static_cast<double>(view.rows) + 1e-300;
    for (Index i = 0; i < view.rows; ++i)
      map(view.row(i)) *= std::exp(-map(view.row(i)).square().sum() / mean_square);
  }
  return rows;
}

/// A matrix W for which W^T W is the inverse of X^T X, with a floor under its eigenvalues.
Tensor<double> whitening_of(ConstView<double> x, double floor) {
  auto [squares, directions] = backend::eigensystem(backend::product<double>(backend::transposed(x), x));
  whiten(squares, directions, floor, 1);
  return std::move(directions);
}

}  // namespace

Dataset Correlate::fit(Dataset input, const Context& context) {
  using backend::product, backend::transposed;
  constexpr std::size_t max_samples = 8000;
  const Index width = input.shape().size();
  std::vector<Index> chosen = fitting_rows(input, context);
  chosen.resize(std::min(chosen.size(), max_samples));
  context.spare_memory(8 * static_cast<double>(width * (6 * width + std::ssize(chosen) * (2 + neighbours))),
                       concat("correlating ", width, " features"));
  input.samples = cached(input.samples, chosen, context);

  Tensor<double> centred = input.samples.gather<double>(chosen);
  const Tensor<double> mean = remove_column_means(centred);
  Tensor<double> rows = neighbours > 0
                            ? local_differences(input.subset(chosen), split, neighbours, context.random())
                            : Tensor<double>{};
  if (rows.rows() == 0) rows = centred;
  const auto x = rows.view().col_range(0, split);
  const auto y = rows.view().col_range(split, width);
  const Tensor<double> white_x = whitening_of(x, floor);
  const Tensor<double> white_y = whitening_of(y, floor);
  const Tensor<double> cross =
      product<double>(product<double>(white_x, product<double>(transposed(x), y)), transposed(white_y));

  const Tensor<double> u =
      backend::eigensystem(product<double>(cross, transposed(cross))).vectors.first_rows(count);
  Tensor<double> v = product<double>(u, cross);
  normalise_rows(v);
  Tensor<double> both(2 * count, width);
  backend::multiply<double>(u, white_x, both.view().row_range(0, count).col_range(0, split));
  backend::multiply<double>(v, white_y, both.view().row_range(count, count).col_range(split, width));
  if (const double square = map(product<double>(centred, transposed(both))).square().mean(); square > 0)
    map(both) /= std::sqrt(square);

  Tensor<double> shift{Shape{2 * count}};
  backend::multiply<double>(both, transposed(mean), shift.view(), backend::Store::subtract);
  weights = context.keep(std::move(both));
  bias = context.keep(std::move(shift));
  return input.through(*this);
}

}  // namespace celm
