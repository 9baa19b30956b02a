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

  void fields(Fields& list) {
    list_filter_options(list, count, size);
    list_patches_option(list, patches);
    list.option("lambda", lambda, {0, 1e12}, "ridge penalty of the decoder");
  }

  Tensor<double> make(const Dataset& images, const Context& context) const {
    const Shape shape{count, size, size, images.shape().channels()};
    Tensor<double> samples = sample_patches<double>(images.samples, size, patches, context);
    remove_row_means(samples);
    if (const double spread = std::sqrt(map(samples).square().mean()); spread > 0) map(samples) /= spread;
    const AutoencoderFit fit =
        fit_autoencoder({.samples = std::move(samples), .hidden = count, .lambda = lambda}, context.part(0));
    auto filters = Tensor<double>::from_transposed(fit.decoder.weights.as<double>().view());
    normalise_rows(filters);
    return std::move(filters).reshaped(shape);
  }
};

extern template FilterBank::FilterBank(const AutoencoderFilters&);

}  // namespace celm
