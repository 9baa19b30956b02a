#include <celm/filters/autoencoder.hpp>
#include <celm/solvers/autoencoder.hpp>

namespace celm {

FilterSet AutoencoderFilters::make(const Dataset& images, const Context& context) const {
  const Shape shape{count, size, size, images.shape().channels()};
  Tensor<double> crops = sample_patches<double>(images.samples, size, patches, context);
  remove_row_means(crops);
  const double spread = std::sqrt(map(crops).square().mean());
  Tensor<double> samples(crops.rows(), crops.cols() + (biased ? 1 : 0));
  map(samples) = 1;
  map(samples).leftCols(crops.cols()) = map(crops) / (spread > 0 ? spread : 1);
  const AutoencoderFit fit =
      fit_autoencoder({.samples = std::move(samples), .hidden = count, .lambda = lambda}, context.part(0));
  const Tensor<double>& decoder = fit.decoder.weights.as<double>();
  auto filters = Tensor<double>::from_transposed(decoder.view().row_range(0, crops.cols()));
  Tensor<double> bias{Shape{biased ? count : 0}};
  for (Index f = 0; f < bias.size(); ++f)
    bias[f] = spread * decoder(crops.cols(), f) / std::max(map(filters).row(f).matrix().norm(), 1e-12);
  normalise_rows(filters);
  return {std::move(filters).reshaped(shape), std::move(bias)};
}

}  // namespace celm
