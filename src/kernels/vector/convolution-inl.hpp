// Direct convolution, with one filter in each lane: any size, stride and channel count keeps the vectors full.

namespace celm::backend::HWY_NAMESPACE {

template <class T>
class Convolver {
 public:
  Convolver(const Convolve& convolve, const Shape& image)
      : window_(convolve.window),
        image_(image),
        row_length_((image.width() + 2 * window_.padding) * image.channels()),
        bias_(convolve.bias, convolve.filters.shape()[0]) {
    convolve.filters.expect({convolve.filters.shape()[0], window_.size, window_.size, image.channels()});
    const Shape maps = window_.output_shape(image, 1, "convolution");
    const Shape padded{image.height() + 2 * window_.padding, row_length_};
    if (window_.padding > 0) padded_ = Tensor<T>{padded};
    corners_.reserve(maps.size());
    for (Index y = 0; y < maps.height(); ++y) {
      for (Index x = 0; x < maps.width(); ++x)
        corners_.push_back((y * row_length_ + x * image.channels()) * window_.stride);
    }
    if (std::same_as<T, float> && convolve.is_rounded && RoundedProducts::suits(convolve.filters)) {
      rounded_.emplace(convolve.filters, maps.size());
      bytes_ = Tensor<std::uint8_t>{Shape{padded.size() + 64}};
      return;
    }
    filters_ = convolve.filters.layout<Panels<T>>().values;
    for (Index y = 0; y < window_.size; ++y) {
      for (Index i = 0; i < window_.size * image.channels(); ++i) taps_.push_back(y * row_length_ + i);
    }
  }

  /// The image must outlive the calls to `run`.
  void set_image(std::span<const T> image) {
    pixels_ = image;
    if (window_.padding > 0) {
      const MatrixView<const T> rows{image.data(), image_.height(), image_.width() * image_.channels()};
      copy(rows, padded_.view()
                     .row_range(window_.padding, rows.rows)
                     .col_range(window_.padding * image_.channels(), rows.cols));
      pixels_ = padded_.values();
    }
    if constexpr (std::same_as<T, float>) {
      if (rounded_) round_patches();
    }
  }

  /// Writes the maps of the filters from `first` on, for the pixels from `first_pixel` on.
  void run(Index first_pixel, Index first, MatrixView<T> sliver) const {
    if constexpr (std::same_as<T, float>) {
      if (rounded_)
        return rounded_->run(first_pixel, [scale = scale_](Index) { return scale; }, bias_, first, sliver);
    }
    const auto patch = [pixels = pixels_.data(), corners = &corners_[first_pixel]](Index i) {
      return pixels + corners[i];
    };
    const auto tap = [taps = taps_.data()](Index k) { return taps[k]; };
    dot_products(patch, tap, filters_, bias_, first, sliver);
  }

 private:
  /// Rounds the image and copies each patch to a row. A copy runs on to a whole step, and the next overwrites that.
  void round_patches() {
    constexpr Index step = 32;
    scale_ = round_to_bytes(pixels_, bytes_.data());
    const Index size = window_.size;
    const Index run = size * image_.channels();
    const Index row_length = row_length_;
    std::uint8_t* patch = rounded_->row(0);
    const Index patch_stride = rounded_->row(1) - patch;
    const std::uint8_t* const bytes = bytes_.data();
    for (const Index corner : corners_) {
      for (Index y = 0; y < size; ++y) {
        for (Index i = 0; i < run; i += step) {
          hwy::CopyBytes<step>(bytes + corner + y * row_length + i, patch + y * run + i);
          asm("");  // or the compiler turns the loop into a call
        }
      }
      patch += patch_stride;
    }
  }

  Window window_;
  Shape image_;
  Index row_length_;  // of the padded image
  Bias<T> bias_;
  Tensor<T> padded_;
  std::span<const T> pixels_;
  std::vector<Index> corners_;  // where each output pixel's patch starts

  MatrixView<const T> filters_;
  std::vector<Index> taps_;  // where each value of a patch lies, from the patch's corner

  std::optional<RoundedProducts> rounded_;
  Tensor<std::uint8_t> bytes_;
  ByteScale scale_{};
};

}  // namespace celm::backend::HWY_NAMESPACE
