#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include <celm/backend/operations.hpp>
#include <celm/data/source.hpp>

namespace celm {

enum class Channels { grey, grey_alpha, rgb, bgr, rgba, bgra };

/// A part of an upright picture, in pixels from its top left corner.
struct Box {
  Index x = 0;
  Index y = 0;
  Index width = 0;
  Index height = 0;
};

/// Borrowed pixels of any size, as a camera, a decoder or another library lays them out.
struct Picture {
  static constexpr Index max_pixels = 250'000'000;

  std::variant<const std::uint8_t*, const std::uint16_t*, const float*> pixels{};
  Index width = 0;
  Index height = 0;
  Channels channels = Channels::rgb;
  Index row_bytes = 0;        ///< from one row to the next; 0 if there is no gap
  bool is_planar = false;     ///< each channel is a whole plane, and they follow each other
  double white = 0;           ///< the value that stands for 1; 0 for 255, 65535 or 1, by the type
  int orientation = 1;        ///< EXIF's code for how to turn it upright
  std::optional<Box> crop{};  ///< what lies outside the picture is cut off the box

  /// Once upright and cropped, with 1 or 3 channels.
  Shape shape() const;

  static void require_size(Index height, Index width) {
    if (height < 1 || width < 1 || height > max_pixels / width) {
      throw Error("it is ", width, "x", height, " pixels, and a picture may have 1 to ", max_pixels);
    }
  }
};

/// Throws unless pictures can be made into samples of that shape.
inline void require_picture_shape(const Shape& shape) {
  if (shape.rank() != 3 || (shape.channels() != 1 && shape.channels() != 3)) {
    throw Error("pictures have 1 or 3 channels, and cannot be made into samples of ", shape);
  }
}

/// The one rule by which a picture becomes a sample, in training and in prediction. It is turned upright, cropped,
/// shown over middle grey where it is transparent, stretched to the shape with anti-aliasing, and scaled to [0, 1].
/// Colour becomes luma (0.299 R + 0.587 G + 0.114 B), and grey three equal channels.
Tensor<float> render(const Picture& picture, const Shape& shape);

/// An image at another size. Grey and colour turn into each other by the same rule, and other channels must agree.
Tensor<float> conform(std::span<const float> image, const Shape& from, const Shape& to,
                      Interpolation interpolation = Interpolation::bilinear);

/// Pictures that are rendered when read. Their pixels must outlive the source.
inline Source borrow_pictures(std::vector<Picture> pictures, const Shape& shape) {
  require_picture_shape(shape);
  const Index count = std::ssize(pictures);
  return {count, shape, [pictures = std::move(pictures)](Indices indices, auto out) {
            for (Index i = 0; i < out.size; ++i)
              convert_sample<float>(render(pictures[indices[i]], out.shape).values(), out.sample(i), indices[i]);
          }};
}

}  // namespace celm
