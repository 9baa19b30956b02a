#pragma once

// Layers that rearrange channels.

#include <celm/core/eigen.hpp>
#include <celm/layers/layer.hpp>

namespace celm {

/// Each pixel's channels as a row.
template <class T>
MatrixView<T> pixels_of(Batch<T> images) {
  const Index channels = images.shape[images.shape.rank() - 1];
  return {images.data, std::ssize(images.values()) / channels, channels};
}

/// Calls use(pixel, its channels in `from`, those in `to`) with Eigen arrays, of a fixed size if they are few.
template <Scalar T, class Use>
void for_each_pixel(MatrixView<const T> from, MatrixView<T> to, Use use) {
  with_small_constant(to.cols, [=]<class Count>(Count count) {
    constexpr Index fixed = std::same_as<Count, Index> ? Eigen::Dynamic : Index{Count{}};
    using Pixel = Eigen::Array<T, fixed, 1>;
    for (Index p = 0; p < to.rows; ++p)
      use(p, Eigen::Map<const Pixel>{&from(p, 0), count}, Eigen::Map<Pixel>{&to(p, 0), count});
  });
}

/// Some neighbouring channels, such as those of one modality.
struct TakeChannels {
  static constexpr std::string_view name = "take-channels";
  Index first = 0;
  Index count = 1;

  void fields(Fields& list) {
    list.option("first", first, {0, 1e6}, "counted from 0");
    list.option("count", count, {1, 1e6}, "number of channels");
  }

  Shape output_shape(const Shape& input) const {
    require_image(input, name);
    if (first + count > input.channels())
      throw Error("take-channels needs ", first + count, " channels, and its input has ", input.channels());
    return {input.height(), input.width(), count};
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    copy(pixels_of(in).col_range(first, count), pixels_of(out));
  }
};

/// Adds the second half of the channels to the first. For maps of directions, that joins each with its opposite.
struct FoldChannels {
  static constexpr std::string_view name = "fold-channels";

  static Shape output_shape(const Shape& input) {
    require_image(input, name);
    if (input.channels() % 2 != 0)
      throw Error("fold-channels needs an even number of channels, not ", input.channels());
    return {input.height(), input.width(), input.channels() / 2};
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    for_each_pixel(pixels_of(in), pixels_of(out), []<class Pixel>(Index /*pixel*/, Pixel low, auto sum) {
      sum = low + Pixel{low.data() + low.size(), low.size()};
    });
  }
};

extern template Layer::Layer(TakeChannels);
extern template Layer::Layer(FoldChannels);

}  // namespace celm
