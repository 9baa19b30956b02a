// The parts that several published models share.

#pragma once

#include <celm/filters/autoencoder.hpp>
#include <celm/layers/autoencoder.hpp>
#include <celm/layers/convolution.hpp>

namespace celm {

/// A convolution whose maps are centred and scaled, in 8 bits where the context allows.
inline Convolution standardized(const Filters& filters, const Context& context, Index padding = 0) {
  return {.filters = filters, .padding = padding, .standardized = true, .rounded = context.allows_rounding()};
}

/// For pixels: a large penalty keeps the filters smooth.
inline AutoencoderFilters smooth_filters(Index count, Index size) {
  return {.count = count, .size = size, .lambda = 1e4};
}

/// An autoencoder that suits features of any scale. It learns from up to 4,000 samples.
inline Autoencoder coding_layer(Index hidden, Activation activation, double code_gain, const Dataset& data,
                                const Context& context) {
  const Index samples = std::min<Index>(data.size(), 4000);
  return {.hidden = hidden,
          .activation = activation,
          .code_gain = code_gain,
          .lambda = 1e-3 * static_cast<double>(samples),
          .samples = samples,
          .reconstructs = false,
          .rounded = context.allows_rounding(),
          .standardized = true};
}

}  // namespace celm
