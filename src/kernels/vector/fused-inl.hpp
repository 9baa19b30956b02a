// Takes each image through convolution, activation, rectification and pooling. Maps are made a
// sliver of channels and a band of rows at a time, so that they never leave the cache.

namespace celm::backend::HWY_NAMESPACE {

template <class T>
class FusedPass {
 public:
  FusedPass(const Fused& operations, const Shape& image, const Shape& output)
      : operations_(operations), maps_(image) {
    if (const auto& convolve = operations.convolve) {
      convolver_.emplace(*convolve, image);
      maps_ = convolve->window.output_shape(image, convolve->filters.shape()[0], "convolution");
    }
    const Window window = operations.pool ? operations.pool->window : Window{};
    const Shape result = window.output_shape(
        maps_, (operations.rectify ? operations.rectify->sides : 1) * maps_.channels(), "pooling");
    if (result != output) throw Error("a layer gives ", result, " where ", output, " is needed");

    const Index pitch = convolver_ ? sliver_in<T>(nullptr, 0, maps_.channels()).stride : maps_.channels();
    if (operations.pool) pooler_.emplace(*operations.pool, maps_, pitch);
    band_rows_ = std::min(maps_.height(),
                          std::max(band_bytes / (maps_.width() * pitch * Index{sizeof(T)}), 2 * window.size));
    if (convolver_ || operations.activation != Activation::identity)
      scratch_ = Tensor<T>::uninitialized({pooler_ ? band_rows_ * maps_.width() : dense_band, pitch});
  }

  /// `out` has a row for each pixel.
  void run(std::span<const T> image, MatrixView<T> out) {
    image_ = {image.data(), maps_.height() * maps_.width(), maps_.channels()};
    if (convolver_) convolver_->set_image(image);
    if (!convolver_ && !pooler_ && !operations_.rectify)
      return activate<T>(operations_.activation, image, {out.data, image.size()});
    if (!pooler_) return run_without_pool(out);
    if (scratch_.size() == 0) return pool({image_}, 0, pooler_->completed_by(maps_.height()), 0, out);
    for (Index first = 0; first < maps_.channels(); first += sliver_at(first, 0).cols) run_with_pool(first, out);
  }

 private:
  static constexpr Index band_bytes = Index{1} << 18;

  /// The scratch space for channels from `first` on. Without a convolution, all are taken at once.
  MatrixView<T> sliver_at(Index first, Index pixels) {
    return convolver_ ? sliver_in(scratch_.data(), pixels, maps_.channels() - first)
                      : MatrixView<T>{scratch_.data(), pixels, maps_.channels()};
  }

  void run_without_pool(MatrixView<T> out) {
    if (scratch_.size() == 0) return copy_out(image_, 0, out);
    const bool is_direct = !operations_.rectify && sliver_at(0, 0).stride == out.cols;
    for (Index top = 0; top < out.rows; top += dense_band) {
      const MatrixView<T> band = out.row_range(top, dense_band);
      for (Index first = 0; first < maps_.channels(); first += sliver_at(first, 0).cols) {
        make_maps(top, first, is_direct ? band : sliver_at(first, band.rows));
        if (!is_direct) copy_out(sliver_at(first, band.rows), first, band);
      }
    }
  }

  void copy_out(MatrixView<const T> sliver, Index first, MatrixView<T> out) const {
    if (!convolver_ && (sliver.cols <= 4 || operations_.rectify->sides == 1))
      return rectify(*operations_.rectify, sliver, out.data);
    for_each_side(first, sliver.cols, out,
                  [&](auto read, MatrixView<T> side) { copy_pixels<T>(sliver, side, read); });
  }

  /// The rows that the next windows need too are moved to the top of the band.
  void run_with_pool(Index first, MatrixView<T> out) {
    const Index width = maps_.width();
    const MatrixView<T> sliver = sliver_at(first, band_rows_ * width);
    const Index total = pooler_->completed_by(maps_.height());
    for (Index done = 0, top = 0, kept = 0; done < total;) {
      const Index end = std::min(top + band_rows_, maps_.height());
      make_maps((top + kept) * width, first, sliver.row_range(kept * width, (end - top - kept) * width));
      const Index ready = pooler_->completed_by(end);
      pool({sliver.row_range(0, (end - top) * width), top}, std::exchange(done, ready), ready, first, out);
      const Index next = pooler_->top_of(done);
      kept = done < total ? std::max<Index>(end - next, 0) : 0;
      if (kept > 0) std::copy_n(&sliver((next - top) * width, 0), kept * width * sliver.stride, sliver.data);
      top = next;
    }
  }

  void make_maps(Index first_pixel, Index first, MatrixView<T> sliver) const {
    if (!convolver_) {
      const auto count = static_cast<std::size_t>(sliver.rows * sliver.cols);
      return activate<T>(operations_.activation, {&image_(first_pixel, 0), count}, {sliver.data, count});
    }
    convolver_->run(first_pixel, first, sliver);
    activate_sliver(operations_.activation, sliver);
  }

  void pool(const Band<T>& band, Index first_row, Index end_row, Index first, MatrixView<T> out) {
    for_each_side(first, band.pixels.cols, out,
                  [&](auto read, MatrixView<T> side) { pooler_->run(read, band, first_row, end_row, side); });
  }

  /// Calls use(read, the columns of `out`) for `count` channels from `first` on, or for each rectified side of
  /// them.
  template <class Use>
  void for_each_side(Index first, Index count, MatrixView<T> out, const Use& use) const {
    const std::optional<Rectify>& rule = operations_.rectify;
    if (!rule) return use(Unchanged<T>{}, out.col_range(first, count));
    for (Index side = 0; side < rule->sides; ++side) {
      use(Rectified<T>{side == 0 ? T{1} : T{-1}, static_cast<T>(rule->threshold)},
          out.col_range(side * maps_.channels() + first, count));
    }
  }

  const Fused& operations_;
  Shape maps_;
  std::optional<Convolver<T>> convolver_;
  std::optional<Pooler<T>> pooler_;
  Index band_rows_;
  Tensor<T> scratch_;          // empty if the input is used as it is
  MatrixView<const T> image_;  // its pixels, if there is no convolution
};

template <class T>
void run(const Fused& operations, Batch<const T> in, Batch<T> out) {
  FusedPass<T> pass{operations, in.shape, out.shape};
  for (Index image = 0; image < in.size; ++image)
    pass.run(in.sample(image),
             {out.sample(image).data(), out.shape.height() * out.shape.width(), out.shape.channels()});
}

}  // namespace celm::backend::HWY_NAMESPACE
