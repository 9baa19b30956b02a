#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <optional>

#include <celm/data/packed.hpp>

namespace celm {
namespace {

template <class Value>
std::optional<PackedSamples> pack_as(const Source& samples, const Context& context) {
  constexpr double white = Scalar<Value> ? 1 : std::numeric_limits<Value>::max();
  const Shape shape = samples.shape().times(samples.size());
  context.spare_memory(static_cast<double>(shape.size()) * sizeof(Value),
                       "keeping the samples in the training state");
  auto values = Tensor<Value>::uninitialized(shape);
  const std::vector<Index> all = first_indices(samples.size());
  std::atomic<bool> is_exact = true;
  const auto pack = [](double value) {
    if constexpr (Scalar<Value>) return static_cast<Value>(value);
    const int nearest = static_cast<int>(std::min(std::max(0.0, value), 1.0) * 2 * white + 1) / 2;
    return static_cast<Value>(nearest);
  };
  constexpr Index step = 1024;  // a type that is too narrow shows early
  for (Index top = 0; top < samples.size() && is_exact; top += step) {
    samples.visit<double>(Indices{all}.subspan(top, std::min(step, samples.size() - top)),
                          [&](Index first, Batch<double> chunk) {
                            Value* const packed = &values(top + first, 0);
                            std::ranges::transform(chunk.values(), packed, pack);
                            if (!std::equal(chunk.data, chunk.data + chunk.values().size(), packed,
                                            [](double a, Value b) { return a == b / white; }))
                              is_exact = false;
                          });
  }
  return is_exact ? std::optional{PackedSamples{std::move(values)}} : std::nullopt;
}

}  // namespace

PackedSamples PackedSamples::of(const Source& samples, const Context& context) {
  for (const auto pack : {pack_as<std::uint8_t>, pack_as<std::uint16_t>, pack_as<float>, pack_as<double>}) {
    if (auto packed = pack(samples, context)) return *packed;
  }
  throw Error("the samples hold a NaN");
}

}  // namespace celm
