#pragma once

#include <celm/filters/bank.hpp>
#include <celm/filters/patches.hpp>
#include <celm/solvers/autoencoder.hpp>

namespace celm {

/// The rows of the decoder of an ELM autoencoder of patches, scaled to length 1. Each patch loses its own mean, and
/// together they are scaled to a mean square of 1.
struct AutoencoderFilters {
  static constexpr std::string_view name = "autoencoder";

  Index count = 16;
  Index size = 5;
  Index patches = 20'000;
  double lambda = 1;
  bool biased = false;

  void fields(Fields& list) {
    list_filter_options(list, count, size);
    list_patches_option(list, patches);
    list.option("lambda", lambda, {0, 1e12}, "ridge penalty of the decoder");
    list.option("biased", biased, "decode a constant 1 too, whose weights are the biases (Khellal et al. 2018)");
  }

  FilterSet make(const Dataset& images, const Context& context) const {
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
};

extern template FilterBank::FilterBank(const AutoencoderFilters&);

}  // namespace celm
