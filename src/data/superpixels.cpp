#include <cmath>

#include <celm/core/eigen.hpp>
#include <celm/data/superpixels.hpp>

namespace celm {
namespace {

/// From sRGB, under the white D65.
void turn_to_lab(std::span<float> pixel) {
  for (float& value : pixel) value = value > 0.04045F ? std::pow((value + 0.055F) / 1.055F, 2.4F) : value / 12.92F;
  const auto response = [&](float red, float green, float blue) {
    const float t = red * pixel[0] + green * pixel[1] + blue * pixel[2];
    return t > 0.008856F ? std::cbrt(t) : 7.787F * t + 16.0F / 116;
  };
  const float x = response(0.43395F, 0.37622F, 0.18983F);  // NOLINT(modernize-use-std-numbers): not log10 e
  const float y = response(0.21267F, 0.71516F, 0.07217F);
  const float z = response(0.01776F, 0.10948F, 0.87276F);
  std::ranges::copy(std::array{116 * y - 16, 500 * (x - y), 200 * (y - z)}, pixel.begin());
}

class Slic {
 public:
  Slic(const Tensor<float>& image, Index count, double compactness)
      : height_(image.shape().height()),
        width_(image.shape().width()),
        side_(std::max(std::sqrt(static_cast<double>(height_ * width_) / static_cast<double>(count)), 1.0)),
        scale_(static_cast<float>(compactness / side_)),
        points_(height_ * width_, 2 + image.shape().channels()),
        owners_(points_.rows()) {
    const Index channels = image.shape().channels();
    const auto cells = [&](Index length) {
      return std::clamp<Index>(std::lround(static_cast<double>(length) / side_), 1, std::min(length, count));
    };
    const Index rows = cells(height_);
    const Index cols = cells(width_);
    centres_ = Tensor<float>(rows * cols, points_.cols());
    for (Index pixel = 0; pixel < points_.rows(); ++pixel) {
      const auto [y, x] = std::div(pixel, width_);
      const std::span<float> point = points_.view().row(pixel);
      point[0] = scale_ * static_cast<float>(y);
      point[1] = scale_ * static_cast<float>(x);
      std::copy_n(&image[pixel * channels], channels, &point[2]);
      channels == 3 ? turn_to_lab(point.subspan(2)) : void(map(point.subspan(2)) *= 100);
      owners_[pixel] = y * rows / height_ * cols + x * cols / width_;
    }
  }

  Regions run() {
    constexpr int rounds = 10;
    for (int round = 0; round < rounds; ++round) {
      move_centres();
      assign_pixels();
    }
    return connected();
  }

 private:
  void move_centres() {
    Tensor<float> sums{centres_.shape()};
    std::vector<float> sizes(centres_.rows());
    const MatrixView<const float> points = points_;
    const MatrixView<float> totals = sums.view();
    for (Index pixel = 0; pixel < points.rows; ++pixel) {
      for (Index c = 0; c < points.cols; ++c) totals(owners_[pixel], c) += points(pixel, c);
      ++sizes[owners_[pixel]];
    }
    for (Index k = 0; k < totals.rows; ++k) {
      if (sizes[k] > 0) map(centres_.view().row(k)) = map(totals.row(k)) / sizes[k];
    }
  }

  void assign_pixels() {
    std::vector<float> nearest(owners_.size(), std::numeric_limits<float>::max());
    const MatrixView<const float> points = points_;
    const auto reach = static_cast<Index>(std::ceil(side_));
    for (Index k = 0; k < centres_.rows(); ++k) {
      const std::span<const float> centre = centres_.view().row(k);
      const Index row = std::lround(centre[0] / scale_);
      const Index col = std::lround(centre[1] / scale_);
      for (Index y = std::max<Index>(row - reach, 0); y < std::min(row + reach + 1, height_); ++y) {
        for (Index pixel = y * width_ + std::max<Index>(col - reach, 0);
             pixel < y * width_ + std::min(col + reach + 1, width_); ++pixel) {
          float distance = 0;
          for (Index c = 0; c < points.cols; ++c)
            distance += (points(pixel, c) - centre[c]) * (points(pixel, c) - centre[c]);
          owners_[pixel] = distance < nearest[pixel] ? k : owners_[pixel];
          nearest[pixel] = std::min(nearest[pixel], distance);
        }
      }
    }
  }

  /// The pixels that can be reached from `start` within its cluster. They get that number.
  std::vector<Index> flood(Index start, Index number, std::vector<Index>& numbers) const {
    std::vector<Index> piece{start};
    numbers[start] = number;
    for (std::size_t next = 0; next < piece.size(); ++next) {
      const auto [y, x] = std::div(piece[next], width_);
      for (const auto& [row, col] : {std::pair{y - 1, x}, {y + 1, x}, {y, x - 1}, {y, x + 1}}) {
        const Index pixel = row * width_ + col;
        if (row < 0 || col < 0 || row == height_ || col == width_ || numbers[pixel] >= 0 ||
            owners_[pixel] != owners_[start])
          continue;
        numbers[pixel] = number;
        piece.push_back(pixel);
      }
    }
    return piece;
  }

  /// Each connected piece becomes a region, but one under a quarter of the usual size joins a neighbour.
  Regions connected() const {
    Regions regions{0, std::vector<Index>(owners_.size(), -1)};
    for (Index start = 0; start < std::ssize(owners_); ++start) {
      if (regions.of_pixel[start] >= 0) continue;
      const std::vector<Index> piece = flood(start, regions.count, regions.of_pixel);
      if (start == 0 || 4 * static_cast<double>(piece.size()) >= side_ * side_) {
        ++regions.count;
      } else {
        for (const Index pixel : piece)
          regions.of_pixel[pixel] = regions.of_pixel[start - (start % width_ > 0 ? 1 : width_)];
      }
    }
    return regions;
  }

  Index height_;
  Index width_;
  double side_;
  float scale_;
  Tensor<float> points_;  // for each pixel: its scaled row and column, and its colour
  Tensor<float> centres_;
  std::vector<Index> owners_;
};

}  // namespace

Regions superpixels(const Tensor<float>& image, Index count, double compactness) {
  require_image(image.shape(), "superpixels");
  if (count < 1 || !(compactness > 0) || image.size() == 0)
    throw UsageError("superpixels need pixels, a positive count and a positive compactness");
  return Slic{image, count, compactness}.run();
}

}  // namespace celm
