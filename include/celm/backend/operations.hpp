#pragma once

// What layers ask the kernels to do to images. Images are stored pixel by pixel, with the channels together.

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include <celm/core/names.hpp>
#include <celm/core/view.hpp>
#include <celm/core/weights.hpp>

namespace celm {

/// `sqrt` keeps the sign, `exp` limits its argument to +-36, and `sine` to +-30,000. `step` is 1 above zero,
/// `gaussian` is exp(-x^2), and `wavelet` is Morlet's cos(1.75 x) exp(-x^2 / 2).
enum class Activation { identity, relu, sigmoid, tanh, exp, sqrt, sine, step, gaussian, wavelet, square };

constexpr auto names_of(Activation) {
  return std::to_array<std::string_view>(
      {"identity", "relu", "sigmoid", "tanh", "exp", "sqrt", "sine", "step", "gaussian", "wavelet", "square"});
}

/// The filter that resamples an image: a triangle, or Keys's cubic with a = -1/2.
enum class Interpolation { bilinear, bicubic };

constexpr auto names_of(Interpolation) { return std::to_array<std::string_view>({"bilinear", "bicubic"}); }

namespace backend {

/// A square window that slides over an image with `padding` zeros around it.
struct Window {
  Index size = 1;
  Index stride = 1;
  Index padding = 0;

  /// The shape of the `channels` maps that it makes of `image`. `user` names the layer in errors.
  Shape output_shape(const Shape& image, Index channels, std::string_view user) const {
    require_image(image, user);
    if (size > std::min(image.height(), image.width()) + 2 * padding) {
      throw Error(user, ": a ", size, "x", size, " window does not fit its ", image.height(), "x", image.width(),
                  " input; use a smaller size, smaller strides before it, or larger images");
    }
    const auto places = [&](Index side) { return (side + 2 * padding - size) / stride + 1; };
    return {places(image.height()), places(image.width()), channels};
  }
};

/// Correlation with filters of count x size x size x channels.
struct Convolve {
  Weights filters;
  Window window;
  Weights bias{};           ///< may be empty
  bool is_rounded = false;  ///< as in `Dense`; an image shares one scale
};

/// max(x - threshold, 0). With two sides, the channels are followed by those of max(-x - threshold, 0).
struct Rectify {
  double threshold = 0;
  Index sides = 1;
};

/// The constant under the root in square-root pooling, as published.
inline constexpr double sqrt_pool_floor = 1e-4;

/// Reduces each channel over a window, of which only the part inside the image counts. In sums, the pixel in row i
/// and column j of the window counts weights[i] weights[j] times.
struct Pool {
  enum class Kind {
    max,
    sum,
    root_of_squares,  ///< sqrt(floor + the sum of squares)
  };
  Kind kind;
  Window window;
  std::vector<double> weights{};  ///< empty for all ones
};

using Operation = std::variant<Convolve, Activation, Rectify, Pool>;

/// Operations that run as one, in this order, with each image's maps staying in cache.
struct Fused {
  std::optional<Convolve> convolve{};
  Activation activation = Activation::identity;
  std::optional<Rectify> rectify{};
  std::optional<Pool> pool{};
};

/// Runs on the calling thread. `out` must have the shape that the windows give.
template <Scalar T>
void run(const Fused& operations, Batch<const T> in, Batch<T> out);

/// g(Wx + bias) for each row x, with weights of outputs x inputs. An empty bias counts as zeros.
struct Dense {
  Weights weights;
  Weights bias{};
  Activation activation = Activation::identity;
  /// Allows float inputs to be rounded to 8 bits and the weights to 7, each row on its own scale. CPUs with an
  /// integer kernel then do so, which moves results by 1 to 2% of their spread.
  bool is_rounded = false;
};

/// Runs on the calling thread. A row's result does not depend on the other rows, to the last bit.
template <Scalar T>
void run(const Dense& dense, ConstView<T> in, MatrixView<T> out);

/// The sum of min(x_k, w_k), for each row x and each row w of the weights. Runs on the calling thread.
template <Scalar T>
void intersect(const Weights& weights, ConstView<T> in, MatrixView<T> out);

/// g(x) for each value, on the calling thread.
template <Scalar T>
void activate(Activation activation, std::span<const T> in, std::span<T> out);

template <Scalar T>
void activate(Activation activation, std::span<T> values) {
  activate<T>(activation, values, values);
}

template <Scalar T>
void scale(std::span<const T> in, T factor, std::span<T> out);

/// sign(x) |x|^exponent for each value.
template <Scalar T>
void power(std::span<const T> in, T exponent, std::span<T> out);

/// Resamples each image with a filter that widens when it shrinks, so that nothing aliases.
template <Scalar T>
void resize(Batch<const T> in, Batch<T> out, Interpolation interpolation = Interpolation::bilinear);

/// Reads an image between its pixels, bilinearly, at a row and a column for each output pixel. Its edges extend
/// outwards.
template <Scalar T>
void warp(const Shape& shape, std::span<const T> image, std::span<const float> places, std::span<T> out);

/// Three channels: the right neighbour less the left one, the lower less the upper, and the length of those two,
/// for whichever input channel has the greatest length there. The image's edges extend outwards.
template <Scalar T>
void gradient(Batch<const T> in, Batch<T> out);

/// x / sqrt(|x|^2 + floor) for each sample x. Zeros stay zeros. A `clip` below 1 then limits each value, and the
/// length is restored.
template <Scalar T>
void normalise(Batch<const T> in, T floor, T clip, Batch<T> out);

/// Gives each row mean 0 and variance 1. A flat row becomes zeros.
template <Scalar T>
void standardise(ConstView<T> in, MatrixView<T> out);

/// out = scale * (in - centre). Returns the sum of squares of the result.
template <Scalar T>
double centre(std::span<const T> in, std::span<const T> centre, T scale, std::span<T> out);

}  // namespace backend
}  // namespace celm
