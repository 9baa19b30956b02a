#include <algorithm>
#include <cmath>

#include <celm/core/eigen.hpp>

#include "io/arrays.hpp"
#include "io/layout.hpp"

namespace celm::io {
namespace {

enum class Levels { unit, signed_unit, bytes, unknown };

template <class T>
Levels levels_of(const Tensor<T>& array) {
  if constexpr (Scalar<T>) {
    const auto [low, high] = finite_range(array);
    if (low >= 0 && high <= 1) return Levels::unit;
    if (low >= -1 && low < -0.9 && high <= 1) return Levels::signed_unit;
    const auto is_whole = [](T value) { return value == static_cast<T>(static_cast<int>(value)); };
    return low >= 0 && high <= 255 && (high > 127 || std::ranges::all_of(array.values(), is_whole))
               ? Levels::bytes
               : Levels::unknown;
  }
  return Levels::unit;  // once a source has scaled them
}

/// A square of at least 8x8, grey or in colour.
Shape guess_image(Index size) {
  for (const Index channels : {1, 3}) {
    const Index side = std::lround(std::sqrt(static_cast<double>(size) / static_cast<double>(channels)));
    if (side >= 8 && side * side * channels == size) return {side, side, channels};
  }
  return {size};
}

Shape shape_of_rows(Index size, Levels levels, const ReadOptions& options) {
  if (!options.shape) return levels == Levels::unknown ? Shape{size} : guess_image(size);
  const Shape& asked = *options.shape;
  if (asked.rank() == 2 && size % asked.size() == 0) return {asked.height(), asked.width(), size / asked.size()};
  if (asked.size() != size) throw Error("its rows have ", size, " values, which do not make samples of ", asked);
  return asked;
}

/// They come first if they are few and the last axis is not, or if square images follow that are larger than their
/// number.
bool has_channels_first(const Shape& stored) {
  if (stored.rank() < 4 || stored[stored.rank() - 1] <= 4) return false;
  return stored[1] <= 4 || (stored.rank() == 4 && stored[2] == stored[3] && stored[1] < stored[2]);
}

template <class T>
Source to_samples(Tensor<T> array, const ReadOptions& options) {
  const Shape stored = array.shape();
  if (stored.rank() < 2 || stored.rank() > 5 || stored.size() == 0) {
    throw Error("it holds an array of ", stored,
                ", and samples are N x values, or images or volumes with or without channels");
  }

  const Levels levels = levels_of(array);
  Shape shape = stored.rank() == 2 ? shape_of_rows(stored[1], levels, options) : stored.item();
  if (stored.rank() == 3) shape = {stored[1], stored[2], 1};
  if (has_channels_first(stored)) {
    transpose_each(array.batch(), stored[1]);
    std::vector<Index> axes(stored.axes().begin() + 2, stored.axes().end());
    axes.push_back(stored[1]);
    shape = Shape{axes};
  }
  array = std::move(array).reshaped(shape.times(stored[0]));
  if constexpr (Scalar<T>) {
    if (shape.rank() != 3) return array;
    if (levels == Levels::bytes) map(array) /= 255;
    if (levels == Levels::signed_unit) map(array) = (map(array) + 1) / 2;
    if (levels == Levels::unknown)
      options.remark(
          "the pixels lie outside 0 to 1, -1 to 1 and 0 to 255, and are used as they are: picture files will not "
          "match them");
  }
  return array;
}

}  // namespace

Source samples_from(Array array, const ReadOptions& options) {
  return std::visit([&](auto& values) { return to_samples(std::move(values), options); }, array);
}

std::string whole_label(double value) {
  if (!(std::abs(value) < 0x1p53) || value != std::round(value))
    throw Error("the label ", value, " is neither a name nor a whole number");
  return std::to_string(static_cast<Index>(value));
}

}  // namespace celm::io
