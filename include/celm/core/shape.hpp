#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <ostream>
#include <span>
#include <string_view>

#include <celm/core/error.hpp>
#include <celm/core/types.hpp>

namespace celm {

/// The sizes of an array's axes; the last varies fastest. An image is {height, width, channels}.
class Shape {
 public:
  static constexpr Index max_rank = 6;
  static constexpr Index max_size = Index{1} << 40;

  /// The shape of an empty list.
  Shape() = default;
  Shape(std::initializer_list<Index> axes) : Shape(std::span{axes.begin(), axes.size()}) {}
  explicit Shape(std::span<const Index> axes) : rank_(std::ssize(axes)) {
    if (rank_ < 1 || rank_ > max_rank) throw Error("an array needs 1 to ", max_rank, " axes, not ", rank_);
    Index bound = 1;  // leaves empty axes out, so that no product of axes can overflow
    for (const Index axis : axes) {
      if (axis < 0 || axis > max_size / bound) throw Error("an array of ", join(axes, "x"), " is out of range");
      bound *= std::max<Index>(axis, 1);
    }
    std::ranges::copy(axes, axes_.begin());
  }

  Index rank() const { return rank_; }
  Index operator[](Index axis) const { return axes_[axis]; }
  std::span<const Index> axes() const { return std::span{axes_}.first(rank_); }

  /// The number of values.
  Index size() const { return axes_[0] * item_size(); }

  /// The number of values in one entry along the first axis.
  Index item_size() const {
    Index product = 1;
    for (Index axis = 1; axis < rank_; ++axis) product *= axes_[axis];
    return product;
  }

  /// The shape of one entry along the first axis.
  Shape item() const { return rank_ == 1 ? Shape{1} : Shape{axes().subspan(1)}; }

  /// The shape of `count` arrays of this shape, one after another.
  Shape times(Index count) const {
    std::array<Index, max_rank + 1> stacked{count};
    std::ranges::copy(axes(), stacked.begin() + 1);
    return Shape{std::span{stacked}.first(rank_ + 1)};
  }

  Index height() const { return axes_[0]; }
  Index width() const { return axes_[1]; }
  Index channels() const { return axes_[2]; }

  bool operator==(const Shape&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const Shape& shape) { return out << join(shape.axes(), "x"); }

 private:
  std::array<Index, max_rank> axes_{};
  Index rank_ = 1;
};

/// Throws unless `shape` is that of an image. `user` names who asks.
inline void require_image(const Shape& shape, std::string_view user) {
  if (shape.rank() != 3) {
    throw Error(user, " needs images of height x width x channels, but its input is ", shape);
  }
}

}  // namespace celm
