#include <celm/data/sampling.hpp>
#include <celm/layers/balance.hpp>
#include <celm/solvers/principal.hpp>

namespace celm {

void Balance::fit(const Dataset& input, const Context& context) {
  const Index count = std::clamp<Index>((Index{1} << 22) / input.shape().size(), 4, 256);
  Tensor<float> rows = input.samples.gather(random_indices(input.size(), count, context.random()));
  const Index width = per_pixel ? input.shape().channels() : rows.cols();
  const Shape shape{rows.size() / width, width};
  rows = std::move(rows).reshaped(shape);
  const double size = map(remove_column_means(rows)).abs().maxCoeff();
  const double spread =
      std::sqrt(map(rows.values()).cast<double>().square().sum() / static_cast<double>(rows.rows()));
  Tensor<double> value{Shape{1}};
  value[0] = spread > 1e-5 * size ? weight / spread : weight;  // or it is rounding noise
  factor = context.keep(std::move(value));
}

}  // namespace celm
