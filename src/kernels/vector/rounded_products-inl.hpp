// What convolution and dense layers share when they multiply in 8 bits.

namespace celm::backend::HWY_NAMESPACE {

/// A value x is stored as the unsigned byte nearest to (x - origin) / step + zero. The origin is the sample's mean:
/// its product with the weights is then taken before rounding, and their rounding errors meet only the rest.
struct ByteScale {
  float origin;
  float step;
  float zero;
};

/// `bytes` has room for a whole last vector. The scale of a sample that is not finite is NaN.
inline ByteScale round_to_bytes(std::span<const float> values, std::uint8_t* bytes) {
  constexpr hn::Rebind<std::uint8_t, hn::ScalableTag<float>> unsigned_tag;
  const Index count = std::ssize(values);
  const auto first = broadcast(values[0]);
  auto lowest = hn::Zero(tag<float>);
  auto highest = lowest;
  auto total = lowest;
  for (Index i = 0; i < count; i += lanes<float>) {
    auto x = load(&values[i], count - i) - first;
    if (count - i < lanes<float>) x = hn::IfThenElseZero(hn::FirstN(tag<float>, count - i), x);
    lowest = hn::Min(lowest, x);
    highest = hn::Max(highest, x);
    total = total + x;
  }
  const float low = hn::GetLane(hn::MinOfLanes(tag<float>, lowest));
  const float mean = hn::GetLane(hn::SumOfLanes(tag<float>, total)) / static_cast<float>(count);
  const float step = std::max((hn::GetLane(hn::MaxOfLanes(tag<float>, highest)) - low) / 255, 1e-30F);
  for (Index i = 0; i < count; i += lanes<float>) {
    const auto level = (load(&values[i], count - i) - broadcast(values[0] + low)) * broadcast(1 / step);
    hn::StoreU(hn::DemoteTo(unsigned_tag, hn::NearestInt(level)), unsigned_tag, bytes + i);
  }
  return {values[0] + mean, step, (mean - low) / step};
}

/// Inputs as rows of bytes, and their products with rounded weights.
class RoundedProducts {
  static constexpr Index width = 2 * lanes<float>;  // of the integer kernels' sums

 public:
  /// Whether this CPU gains by it. The integer kernels need whole panels.
  static bool suits(const Weights& weights) {
    return integer::active_kernels() != nullptr && width >= integer::panel_width &&
           weights.shape().item_size() <= RoundedPanels::max_depth;
  }

  RoundedProducts(const Weights& weights, Index rows)
      : panels_(weights.layout<RoundedPanels>()),
        depth_(weights.shape().item_size()),
        inputs_(Tensor<std::int32_t>::uninitialized({rows + 32, round_up(depth_, 64) / 4})) {}

  /// A write may run a cache line past the end of the row. What lies there meets weights of zero.
  std::uint8_t* row(Index index) {
    return reinterpret_cast<std::uint8_t*>(inputs_.data() + index * inputs_.cols());
  }

  /// Writes a sliver of outputs, from `first` on, for the rows from `first_row` on. Row i has scale_of(i).
  template <class ScaleOf>
  void run(Index first_row, const ScaleOf& scale_of, const Bias<float>& bias, Index first,
           MatrixView<float> out) const {
    for (Index col = 0; col < out.stride; col += width)
      run_part(first_row, scale_of, bias, first + col,
               {out.data + col, out.rows, std::min(width, out.stride - col), out.stride});
  }

 private:
  template <class ScaleOf>
  void run_part(Index first_row, const ScaleOf& scale_of, const Bias<float>& bias, Index first,
                MatrixView<float> out) const {
    constexpr Index band = 96;
    alignas(64) std::array<std::int32_t, band * width> sums;
    const Index stride = inputs_.cols();
    for (Index top = 0; top < out.rows; top += band) {
      const Index rows = std::min(band, out.rows - top);
      multiply_({inputs_.data() + (first_row + top) * stride, rows, stride, divide_up(depth_, 4),
                 panels_.words.data() + first * stride, width, sums.data()});
      for (Index lane = 0; lane < out.cols; lane += lanes<float>) {
        const auto steps = load(&panels_.steps[first + lane]);
        const auto totals = load(&panels_.totals[first + lane]);
        const auto rounded_totals = load(&panels_.rounded_totals[first + lane]);
        const auto shift = bias.at(first + lane);
        for (Index i = 0; i < rows; ++i) {
          const ByteScale scale = scale_of(first_row + top + i);
          const auto gain = steps * broadcast(scale.step);
          const auto offset =
              hn::MulAdd(broadcast(scale.origin), totals, shift) - broadcast(scale.zero) * rounded_totals * gain;
          store(hn::MulAdd(hn::ConvertTo(tag<float>, load(&sums[i * width + lane])), gain, offset),
                &out(top + i, lane));
        }
      }
    }
  }

  void (*multiply_)(const integer::Sliver&) = integer::active_kernels()->multiply;
  const RoundedPanels& panels_;
  Index depth_;
  Tensor<std::int32_t> inputs_;
};

}  // namespace celm::backend::HWY_NAMESPACE
