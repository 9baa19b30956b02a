// Rounding to 8 bits and back.

namespace celm::backend::HWY_NAMESPACE {

/// Vectors smaller than this round to zeros, rather than overflow their scale.
constexpr float least_magnitude = 1e-30F;

HWY_INLINE float step_for(float magnitude) { return magnitude < least_magnitude ? 0 : magnitude / 127; }
HWY_INLINE float scale_for(float magnitude) { return magnitude < least_magnitude ? 0 : 127 / magnitude; }

inline void round_columns(MatrixView<const float> values, MatrixView<std::int32_t> panels, float* steps) {
  Tensor<float> magnitudes{Shape{round_up(values.cols, lanes<float>)}};
  float* const HWY_RESTRICT scales = magnitudes.data();
  for (Index row = 0; row < values.rows; ++row) {
    for (Index col = 0; col < values.cols; col += lanes<float>) {
      store(hn::Max(load(scales + col), hn::Abs(load(&values(row, col), values.cols - col))), scales + col);
    }
  }
  for (Index col = 0; col < values.cols; ++col) {
    steps[col] = step_for(scales[col]);
    scales[col] = scale_for(scales[col]);
  }
  for (Index row = 0; row < values.rows; row += 4) {
    const auto quad = values.row_range(row, 4);
    for (Index col = 0; col < values.cols; col += lanes<float>) {
      auto word = hn::Zero(tag<std::int32_t>);
      for (Index i = quad.rows - 1; i >= 0; --i) {
        const auto rounded = hn::NearestInt(load(&quad(i, col), values.cols - col) * load(scales + col));
        word = hn::ShiftLeft<8>(word) | (rounded & broadcast<std::int32_t>(0xff));
      }
      store(word, &panels(col / integer::panel_width, row / 4 * integer::panel_width + col % integer::panel_width));
    }
  }
}

using Bytes = std::array<std::int8_t, RoundedBlock::max_depth>;
constexpr hn::Rebind<std::int8_t, hn::ScalableTag<float>> byte_tag;

inline float round_row(std::span<const float> values, std::int32_t* words) {
  const Index depth = std::ssize(values);
  auto largest = hn::Zero(tag<float>);
  for (Index i = 0; i < depth; i += lanes<float>) largest = hn::Max(largest, hn::Abs(load(&values[i], depth - i)));
  const float magnitude = hn::GetLane(hn::MaxOfLanes(tag<float>, largest));

  const auto scale = broadcast(scale_for(magnitude));
  Bytes bytes{};
  for (Index i = 0; i < depth; i += lanes<float>) {
    hn::StoreU(hn::DemoteTo(byte_tag, hn::NearestInt(load(&values[i], depth - i) * scale)), byte_tag, &bytes[i]);
  }
  for (Index i = 0; i < depth; i += 4) std::memcpy(words + i / 4 * integer::panel_width, &bytes[i], 4);
  return step_for(magnitude);
}

inline void restore_row(const std::int32_t* words, float step, std::span<float> values) {
  const Index depth = std::ssize(values);
  Bytes bytes{};
  for (Index i = 0; i < depth; i += 4) std::memcpy(&bytes[i], words + i / 4 * integer::panel_width, 4);
  for (Index i = 0; i < depth; i += lanes<float>) {
    const auto rounded = hn::PromoteTo(tag<std::int32_t>, hn::LoadU(byte_tag, &bytes[i]));
    store(hn::ConvertTo(tag<float>, rounded) * broadcast(step), &values[i], depth - i);
  }
}

}  // namespace celm::backend::HWY_NAMESPACE
