// A picture shrinks as it is stored, one row at a time. Turning it and mixing its colours come last, when it is
// small.

#include <algorithm>
#include <array>
#include <utility>

#include <celm/backend/operations.hpp>
#include <celm/data/picture.hpp>

#include "kernels/footprints.hpp"

namespace celm {
namespace {

Index stored_channels(Channels channels) { return std::array{1, 2, 3, 3, 4, 4}.at(static_cast<int>(channels)); }
Index colours(Channels channels) { return stored_channels(channels) < 3 ? 1 : 3; }

/// An EXIF orientation: the stored rows and columns are reversed, and then swapped.
struct Turn {
  bool swaps;
  bool reverses_rows;
  bool reverses_cols;

  explicit Turn(int code)
      : swaps(code >= 5 && code <= 8),
        reverses_rows(code == 3 || code == 4 || code == 6 || code == 7),
        reverses_cols(code == 2 || code == 3 || code == 7 || code == 8) {}
};

/// The crop, or the whole picture, in stored rows and columns.
Box stored_box(const Picture& picture) {
  Picture::require_size(picture.height, picture.width);
  if (!picture.crop) return {0, 0, picture.width, picture.height};
  const Turn turn{picture.orientation};
  const Box& crop = *picture.crop;
  const auto clip = [&](Index first, Index length, Index side, bool is_reversed) {
    const bool is_sane = std::abs(first) <= Picture::max_pixels && std::abs(length) <= Picture::max_pixels;
    const Index begin = std::max<Index>(first, 0);
    const Index end = is_sane ? std::min(first + length, side) : begin;
    if (begin >= end)
      throw Error("the crop of ", crop.width, "x", crop.height, " at (", crop.x, ", ", crop.y,
                  ") holds none of the picture");
    return std::pair{is_reversed ? side - end : begin, end - begin};
  };
  const Box box = turn.swaps ? Box{crop.y, crop.x, crop.height, crop.width} : crop;
  const auto [x, width] = clip(box.x, box.width, picture.width, turn.reverses_cols);
  const auto [y, height] = clip(box.y, box.height, picture.height, turn.reverses_rows);
  return {x, y, width, height};
}

/// The rows of the box, as interleaved colours over grey, from 0 to `white`.
template <class Value>
class Rows {
 public:
  Rows(const Picture& picture, const Value* pixels, const Box& box)
      : width_(box.width),
        colours_(colours(picture.channels)),
        has_alpha_(stored_channels(picture.channels) > colours_),
        pixel_step_(picture.is_planar ? 1 : stored_channels(picture.channels)),
        row_step_(picture.row_bytes == 0 ? picture.width * pixel_step_ : picture.row_bytes / Index{sizeof(Value)}),
        channel_step_(picture.is_planar ? picture.height * row_step_ : 1) {
    if (pixels == nullptr) throw Error("the picture has no pixels");
    if (row_step_ < picture.width * pixel_step_ || picture.row_bytes % Index{sizeof(Value)} != 0) {
      throw Error("a row of ", picture.width * pixel_step_, " values does not suit a row_bytes of ",
                  picture.row_bytes);
    }
    corner_ = pixels + box.y * row_step_ + box.x * pixel_step_;
    if (picture.white > 0) white_ = static_cast<float>(picture.white);
  }

  float white() const { return white_; }

  void add(Index row, float weight, float* __restrict line) const {
    const Value* const values = corner_ + row * row_step_;
    if (!has_alpha_ && pixel_step_ == colours_) {
      for (Index i = 0; i < width_ * colours_; ++i) line[i] += weight * static_cast<float>(values[i]);
      return;
    }
    with_small_constant(colours_, [*this, values, weight, line](auto count) {
      for (Index x = 0; x < width_; ++x) {
        const auto channel = [&](Index c) {
          return static_cast<float>(values[x * pixel_step_ + c * channel_step_]);
        };
        const float alpha = has_alpha_ ? channel(count) / white_ : 1;
        const float behind = (1 - alpha) * white_ / 2;
        for (Index c = 0; c < count; ++c) line[x * count + c] += weight * (alpha * channel(c) + behind);
      }
    });
  }

 private:
  Index width_;
  Index colours_;
  bool has_alpha_;
  Index pixel_step_;
  Index row_step_;
  Index channel_step_;
  const Value* corner_ = nullptr;
  float white_ = Scalar<Value> ? 1 : std::numeric_limits<Value>::max();
};

void mix(std::array<float, 3> pixel, Channels channels, float white, std::span<float> out) {
  for (float& value : pixel) value /= white;
  if (colours(channels) == 1) pixel[1] = pixel[2] = pixel[0];
  if (channels == Channels::bgr || channels == Channels::bgra) std::swap(pixel[0], pixel[2]);
  if (out.size() == 1) pixel[0] = pixel[1] + 0.299F * (pixel[0] - pixel[1]) + 0.114F * (pixel[2] - pixel[1]);
  std::copy_n(pixel.begin(), out.size(), out.begin());
}

template <class Value>
void shrink(const Picture& picture, const Value* pixels, Tensor<float>& image) {
  const Box box = stored_box(picture);
  const Rows<Value> rows{picture, pixels, box};
  const Turn turn{picture.orientation};
  const Shape& shape = image.shape();
  const Index height = shape[turn.swaps ? 1 : 0];
  const Index width = shape[turn.swaps ? 0 : 1];
  if (picture.orientation == 1 && box.height == height && box.width == width &&
      colours(picture.channels) == shape.channels() && picture.channels != Channels::bgr &&
      picture.channels != Channels::bgra) {
    std::ranges::fill(image.values(), 0);
    for (Index row = 0; row < height; ++row) rows.add(row, 1, &image(row, 0));
    for (float& value : image.values()) value /= rows.white();
    return;
  }
  const auto down = backend::footprints<float>(box.height, height);
  const auto across = backend::footprints<float>(box.width, width);
  std::vector<float> line(box.width * colours(picture.channels));
  for (Index row = 0; row < height; ++row) {
    std::ranges::fill(line, 0);
    for (Index k = 0; k < std::ssize(down[row].weights); ++k)
      rows.add(down[row].first + k, down[row].weights[k], line.data());
    for (Index col = 0; col < width; ++col) {
      const auto pixel = colours(picture.channels) == 3
                             ? backend::blend<3>(across[col], line.data())
                             : std::array<float, 3>{backend::blend<1>(across[col], line.data())[0]};
      const Index y = turn.reverses_rows ? height - 1 - row : row;
      const Index x = turn.reverses_cols ? width - 1 - col : col;
      const Index place = turn.swaps ? x * height + y : y * width + x;
      mix(pixel, picture.channels, rows.white(),
          image.values().subspan(place * shape.channels(), shape.channels()));
    }
  }
}

}  // namespace

Shape Picture::shape() const {
  const Box box = stored_box(*this);
  return Turn{orientation}.swaps ? Shape{box.width, box.height, colours(channels)}
                                 : Shape{box.height, box.width, colours(channels)};
}

Tensor<float> conform(std::span<const float> image, const Shape& from, const Shape& to,
                      Interpolation interpolation) {
  require_image(from, "this model");
  Tensor<float> recoloured;
  if (from.channels() != to.channels()) {
    if (from.channels() * to.channels() != 3)
      throw Error("the image has ", from.channels(), " channels, where ", to.channels(), " are needed");
    recoloured =
        render({image.data(), from.width(), from.height(), from.channels() == 1 ? Channels::grey : Channels::rgb},
               {from.height(), from.width(), to.channels()});
    image = recoloured.values();
  }
  auto result = Tensor<float>::uninitialized(to);
  backend::resize<float>({image.data(), 1, {from.height(), from.width(), to.channels()}}, {result.data(), 1, to},
                         interpolation);
  return result;
}

Tensor<float> render(const Picture& picture, const Shape& shape) {
  require_picture_shape(shape);
  auto image = Tensor<float>::uninitialized(shape);
  std::visit([&](const auto* pixels) { shrink(picture, pixels, image); }, picture.pixels);
  return image;
}

}  // namespace celm
