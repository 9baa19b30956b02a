#include <celm/layers/scale_columns.hpp>

namespace celm {

void ScaleColumns::fit(const Dataset& input, const Context& /*context*/) {
  constexpr Index block_rows = 256;
  const std::vector<Index> rows = first_indices(input.size());
  const Index width = input.shape().size();
  Tensor<double> origin = input.samples.gather<double>(std::array{Index{0}}).reshaped({width});
  Tensor<double> sums(4, width);  // from the origin: of values and of squares, the least and the greatest
  for (Index first = 0; first < input.size(); first += block_rows) {
    const auto block =
        input.samples.gather<double>(Indices{rows}.subspan(first, std::min(block_rows, input.size() - first)));
    for (Index i = 0; i < block.rows(); ++i) {
      const auto x = map(block.view().row(i)) - map(origin.values());
      map(sums).row(0) += x;
      map(sums).row(1) += x.square();
      map(sums).row(2) = map(sums).row(2).min(x);
      map(sums).row(3) = map(sums).row(3).max(x);
    }
  }
  map(sums).topRows(2) /= static_cast<double>(input.size());
  Tensor<double> inverses{Shape{width}};
  for (Index j = 0; j < width; ++j) {
    const double variance =
        std::max(sums(1, j) - sums(0, j) * sums(0, j), std::pow((sums(3, j) - sums(2, j)) / 6, 2));
    inverses[j] = variance > 0 ? 1 / std::sqrt(variance) : 0;
    origin[j] += sums(0, j);
  }
  means = std::move(origin);
  factors = std::move(inverses);
}

}  // namespace celm
