#pragma once

// What layers ask the kernels to do to images. Images are stored pixel by pixel, with the channels together.

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <variant>

#include <celm/core/names.hpp>
#include <celm/core/view.hpp>
#include <celm/core/weights.hpp>

namespace celm {

enum class Activation { identity, relu, sigmoid, tanh };
constexpr auto names_of(Activation) {
  return std::to_array<std::string_view>({"identity", "relu", "sigmoid", "tanh"});
}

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
};

/// The constant under the root in square-root pooling, as published.
inline constexpr double sqrt_pool_floor = 1e-4;

/// Reduces each channel over a window, of which only the part inside the image counts.
struct Pool {
  enum class Kind {
    max,
    mean,  ///< the sum, divided by size^2
    sqrt,  ///< sqrt(floor + the sum of squares)
  };
  Kind kind;
  Window window;
};

using Operation = std::variant<Convolve, Activation, Pool>;

/// Operations that run as one, in this order, with each image's maps staying in cache.
struct Fused {
  std::optional<Convolve> convolve{};
  Activation activation = Activation::identity;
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
};

/// Runs on the calling thread. A row's result does not depend on the other rows, to the last bit.
template <Scalar T>
void run(const Dense& dense, ConstView<T> in, MatrixView<T> out);

/// x = g(x), on the calling thread.
template <Scalar T>
void activate(Activation activation, std::span<T> values);

/// Resamples each image with a triangle filter that widens when it shrinks, so that nothing aliases.
template <Scalar T>
void resize(Batch<const T> in, Batch<T> out);

/// out = scale * (in - centre). Returns the sum of squares of the result.
template <Scalar T>
double centre(std::span<const T> in, std::span<const T> centre, T scale, std::span<T> out);

}  // namespace backend
}  // namespace celm
