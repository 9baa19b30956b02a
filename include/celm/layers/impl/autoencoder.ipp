#include <celm/data/cache.hpp>
#include <celm/data/sampling.hpp>
#include <celm/layers/autoencoder.hpp>
#include <celm/solvers/autoencoder.hpp>

namespace celm {

void Autoencoder::fit(const Dataset& input, const Context& context) {
  to_record(*this);
  Source chosen =
      input.samples.subset(random_indices(input.size(), samples > 0 ? samples : input.size(), context.random()));
  chosen = cached(chosen, first_indices(chosen.size()), context);
  const AutoencoderFit fit =
      fit_autoencoder({chosen, hidden, activation, gain, lambda, sparse_steps, standardized}, context.part(0));
  auto code = Tensor<double>::from_transposed(fit.decoder.weights.as<double>().view());
  if (standardized) encoder_bias = context.keep(standardise(code, chosen, context.part(1).random()));
  map(code) *= code_gain;
  encoder = context.keep_matrix(std::move(code), rounded);
  if (reconstructs) {
    hidden_weights = fit.hidden.weights;
    hidden_bias = fit.hidden.bias;
    decoder = fit.decoder.weights;
    decoder_bias = fit.decoder.bias;
  }
}

Tensor<double> Autoencoder::standardise(Tensor<double>& code, const Source& chosen, Random random) const {
  const Pilot<double> pilot{chosen.through(Affine{code}), first_indices(std::min<Index>(chosen.size(), 256)), true};
  const double scale = pilot.mean_square > 0 ? std::sqrt(static_cast<double>(hidden) / pilot.mean_square) : 1;
  map(code) *= scale;
  Tensor<double> bias{Shape{hidden}};
  for (Index k = 0; k < hidden; ++k)
    bias[k] =
        code_gain * ((activation == Activation::identity ? 0 : random.uniform(-2, 2)) - scale * pilot.centre[k]);
  return bias;
}

}  // namespace celm
