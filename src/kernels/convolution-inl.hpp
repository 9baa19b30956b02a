// Direct convolution, with one filter in each lane: any size, stride and channel count keeps the vectors full.

namespace celm::backend::HWY_NAMESPACE {

template <class T>
class Convolver {
 public:
  Convolver(const Convolve& convolve, const Shape& image)
      : window_(convolve.window), image_(image), filters_(convolve.filters.panels<T>()) {
    convolve.filters.expect({convolve.filters.shape()[0], window_.size, window_.size, image.channels()});
    const Shape maps = window_.output_shape(image, 1, "convolution");
    const Index row_length = (image.width() + 2 * window_.padding) * image.channels();
    if (window_.padding > 0) padded_ = Tensor<T>(image.height() + 2 * window_.padding, row_length);
    for (Index y = 0; y < window_.size; ++y) {
      for (Index i = 0; i < window_.size * image.channels(); ++i) taps_.push_back(y * row_length + i);
    }
    for (Index y = 0; y < maps.height(); ++y) {
      for (Index x = 0; x < maps.width(); ++x) {
        corners_.push_back((y * row_length + x * image.channels()) * window_.stride);
      }
    }
    corners_.resize(round_up(std::ssize(corners_), rows_at_once));
  }

  /// The image must outlive the calls to `run`.
  void set_image(const T* image) {
    pixels_ = image;
    if (window_.padding == 0) return;
    const MatrixView<const T> rows{image, image_.height(), image_.width() * image_.channels()};
    copy(rows, padded_.view()
                   .row_range(window_.padding, rows.rows)
                   .col_range(window_.padding * image_.channels(), rows.cols));
    pixels_ = padded_.data();
  }

  /// Writes the maps of the filters from `first` on. The sliver has room for a whole `rows_at_once`.
  void run(Index first, T* HWY_RESTRICT sliver) const {
    const auto tap = [taps = taps_.data()](Index k) { return taps[k]; };
    for (std::size_t place = 0; place < corners_.size(); place += rows_at_once) {
      std::array<const T*, rows_at_once> patches;
      CELM_UNROLL for (Index p = 0; p < rows_at_once; ++p) patches[p] = pixels_ + corners_[place + p];
      dot_products(patches, tap, filters_, first, sliver + place * sliver_channels<T>);
    }
  }

 private:
  Window window_;
  Shape image_;
  MatrixView<const T> filters_;
  Tensor<T> padded_;
  std::vector<Index> taps_;     // where each value of a patch lies, from the patch's corner
  std::vector<Index> corners_;  // where each output pixel's patch starts
  const T* pixels_ = nullptr;
};

}  // namespace celm::backend::HWY_NAMESPACE
