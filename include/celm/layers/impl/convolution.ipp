#include <celm/filters/patches.hpp>
#include <celm/layers/convolution.hpp>
#include <celm/solvers/principal.hpp>

namespace celm {

void Convolution::fit(const Dataset& input, const Context& context) {
  auto [made, biases] = filters.make(input, context);
  bias = biases.size() > 0 ? context.keep(std::move(biases)) : Weights{};
  if (standardized) {
    const auto patches = sample_patches<float>(input.samples, filters.size(), 3000, context.part(-1), 300);
    Tensor<float> responses = backend::product<float>(patches, backend::transposed(made.cast<float>()));
    auto shift = remove_column_means(responses).cast<double>();
    const double spread = std::sqrt(map(responses).cast<double>().square().mean());
    const double scale = spread > 1e-5 * map(shift).abs().maxCoeff() ? 1 / spread : 1;  // or it is rounding noise
    map(made) *= scale;
    map(shift) *= -scale;
    bias = context.keep(std::move(shift).reshaped({made.rows()}));
  }
  weights = context.keep_matrix(std::move(made), rounded);
}

}  // namespace celm
