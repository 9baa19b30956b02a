// PBM, PGM and PPM, in ASCII (P1 to P3) and binary (P4 to P6). stb_image misreads most of them.

#include <algorithm>
#include <charconv>
#include <cstring>

#include "io/raster.hpp"

namespace celm::io {
namespace {

constexpr std::string_view blanks = " \t\r\n\v\f";

class PnmReader {
 public:
  explicit PnmReader(std::string_view bytes) : kind_(bytes[1] - '0'), rest_(bytes.substr(2)) {}

  Raster read() {
    width_ = number();
    const Index height = number();
    Picture::require_size(height, width_);
    white_ = is_bitmap() ? 1 : number();
    if (white_ < 1 || white_ > 65535) throw Error("its maximum value is ", white_, ", and must be from 1 to 65535");
    const Shape shape{height, width_, kind_ % 3 == 0 ? 3 : 1};

    const Index least_bytes =
        kind_ == 4 ? height * divide_up(width_, 8) : shape.size() * (is_binary() && white_ > 255 ? 2 : 1);
    if (std::ssize(rest_) <= least_bytes) throw Error("it is truncated");
    if (is_binary()) rest_.remove_prefix(rest_.starts_with("\r\n") && std::ssize(rest_) == least_bytes + 2 ? 2 : 1);

    if (kind_ > 4 && white_ == 255) {
      auto bytes = Tensor<std::uint8_t>::uninitialized(shape);
      std::memcpy(bytes.data(), rest_.data(), bytes.size());
      return Raster::of(std::move(bytes));
    }
    return read_each_value(shape);
  }

 private:
  bool is_bitmap() const { return kind_ % 3 == 1; }
  bool is_binary() const { return kind_ > 3; }

  Raster read_each_value(const Shape& shape) {
    Tensor<std::uint16_t> pixels{shape};
    for (Index i = 0; i < pixels.size(); ++i) {
      const int value = is_binary() ? binary_value(i) : number(is_bitmap() ? 1 : rest_.size());
      if (value < 0 || value > white_) throw Error("it holds the value ", value, ", and its maximum is ", white_);
      pixels[i] = static_cast<std::uint16_t>(is_bitmap() ? 1 - value : value);  // a bitmap's 1 is black
    }
    Raster raster = Raster::of(std::move(pixels));
    raster.picture.white = white_;
    return raster;
  }

  int binary_value(Index i) const {
    const auto byte = [&](Index at) { return static_cast<unsigned char>(rest_[at]); };
    if (is_bitmap()) return byte(i / width_ * divide_up(width_, 8) + i % width_ / 8) >> (7 - i % width_ % 8) & 1;
    return white_ > 255 ? byte(2 * i) << 8 | byte(2 * i + 1) : byte(i);
  }

  /// The next number, after blanks and comments.
  int number(std::size_t max_digits = 10) {
    const auto skip_to = [&](std::size_t at) { rest_.remove_prefix(std::min(at, rest_.size())); };
    for (skip_to(rest_.find_first_not_of(blanks)); rest_.starts_with('#');
         skip_to(rest_.find_first_not_of(blanks))) {
      skip_to(rest_.find_first_of("\r\n"));
    }
    if (rest_.empty()) throw Error("it is truncated");
    int value = 0;
    const std::string_view digits = rest_.substr(0, max_digits);
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc{}) throw Error("it holds something else where a number should be");
    rest_.remove_prefix(end - rest_.data());
    return value;
  }

  int kind_;
  std::string_view rest_;
  Index width_ = 0;
  int white_ = 0;
};

}  // namespace

bool is_pnm(std::string_view start) {
  return start.size() > 2 && start[0] == 'P' && start[1] >= '1' && start[1] <= '6' &&
         (start[2] == '#' || blanks.contains(start[2]));
}

Raster decode_pnm(std::string_view bytes) { return PnmReader{bytes}.read(); }

}  // namespace celm::io
