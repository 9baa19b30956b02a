// The parts that several published models share.

#pragma once

#include <numbers>

#include <celm/filters/autoencoder.hpp>
#include <celm/filters/direction.hpp>
#include <celm/layers/autoencoder.hpp>
#include <celm/layers/convolution.hpp>
#include <celm/layers/gradient.hpp>
#include <celm/layers/pooling.hpp>
#include <celm/layers/rectify.hpp>
#include <celm/layers/sequential.hpp>

namespace celm {

/// A convolution whose maps are centred and scaled, in 8 bits where the context allows.
inline Convolution standardized(const Filters& filters, const Context& context, Index padding = 0) {
  return {.filters = filters, .padding = padding, .standardized = true, .rounded = context.allows_rounding()};
}

/// The mean under Hann windows that lie `stride` apart and cover the image evenly, each about 2 `reach` wide.
inline SmoothPool even_cells(Index reach, Index stride) {
  return {2 * reach - stride % 2, stride, reach - divide_up(stride, 2)};
}

/// Histograms of the gradient in such cells. A vote falls to nothing at the middle of the next bin.
inline Sequential direction_cells(Index bins, Index reach, Index stride) {
  const DirectionFilters directions{
      bins, std::clamp(std::cos(2 * std::numbers::pi / static_cast<double>(bins)), 0.0, 0.999)};
  return {Gradient{}, Convolution{directions}, Rectify{}, even_cells(reach, stride)};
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
