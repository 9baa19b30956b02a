#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <celm/core/parallel.hpp>
#include <celm/core/tensor.hpp>

namespace celm {

using Indices = std::span<const Index>;

/// 0, 1, ..., count - 1.
inline std::vector<Index> first_indices(Index count) {
  std::vector<Index> indices(count);
  std::ranges::iota(indices, 0);
  return indices;
}

/// Copies one sample: 8 and 16-bit values are scaled to [0, 1], and floats must be finite.
template <class Value, Scalar T>
void convert_sample(std::span<const Value> from, std::span<T> to, Index sample) {
  if constexpr (std::same_as<Value, std::uint8_t> || std::same_as<Value, std::uint16_t>) {
    for (std::size_t i = 0; i < from.size(); ++i)
      to[i] = static_cast<T>(from[i]) / std::numeric_limits<Value>::max();
  } else {
    static_assert(Scalar<Value>, "samples must be uint8_t, uint16_t, float or double");
    int faults = 0;
    for (std::size_t i = 0; i < from.size(); ++i) {
      to[i] = static_cast<T>(from[i]);
      faults |= static_cast<int>(!std::isfinite(to[i]));
    }
    if (faults != 0) throw Error("sample ", sample, " holds a NaN or an infinite value");
  }
}

/// Samples of one shape, read by index, any number of times and from any thread: pixels in memory, or the features
/// that layers make of them on demand. Copies are cheap and share what they read.
class Source {
 public:
  Source() = default;

  /// `read(indices, batch)` fills a `Batch<float>` or a `Batch<double>` with the samples at those indices.
  template <class Read>
  Source(Index size, const Shape& shape, Read read) : size_(size), shape_(shape) {
    if (shape.size() == 0) throw Error("samples of ", shape, " hold no values");
    chunk_size_ = std::clamp<Index>((Index{1} << 21) / shape.size(), 1, 96);
    const auto shared = std::make_shared<const Read>(std::move(read));
    const auto call = [shared](Indices indices, auto out) { (*shared)(indices, out); };
    readers_ = {call, call};
  }

  /// Takes an array whose first axis counts the samples. 8 and 16-bit values are scaled to [0, 1]; floats are not.
  template <class Value>
  Source(Tensor<Value> samples) {
    auto owner = std::make_shared<const Tensor<Value>>(std::move(samples));
    *this = borrow(owner->batch(), owner);
  }

  /// Reads the caller's memory, which must outlive the source unless `owner` keeps it alive.
  template <class Value>
  static Source borrow(Batch<Value> samples, const std::shared_ptr<const void>& owner = {}) {
    return {samples.size, samples.shape, [samples, owner]<Scalar T>(Indices indices, Batch<T> out) {
              for (Index i = 0; i < out.size; ++i) {
                // Short samples in a random order would each wait for memory.
                const auto coming = std::as_bytes(samples.sample(indices[std::min(i + 8, out.size - 1)]));
                for (std::size_t at = 0; at < std::min<std::size_t>(coming.size(), 256); at += 64)
                  __builtin_prefetch(&coming[at]);
                convert_sample<std::remove_const_t<Value>>(samples.sample(indices[i]), out.sample(i), indices[i]);
              }
            }};
  }

  Index size() const { return size_; }
  const Shape& shape() const { return shape_; }

  /// Reads on the calling thread.
  template <Scalar T>
  void read(Indices indices, Batch<T> out) const {
    for (const Index index : indices) {
      if (index < 0 || index >= size_) throw Error("there is no sample ", index, " among ", size_);
    }
    std::get<Reader<T>>(readers_)(indices, out);
  }

  /// Reads chunks on celm's threads and calls task(first, batch) on each. `first` is its place in `indices`.
  template <Scalar T, class Task>
  void visit(Indices indices, const Task& task) const {
    parallel_ranges(std::ssize(indices), chunk_for(std::ssize(indices)), [&](Index first, Index count) {
      auto chunk = Tensor<T>::uninitialized(shape_.times(count));
      read(indices.subspan(first, count), chunk.batch());
      task(first, chunk.batch());
    });
  }

  /// Reads on celm's threads.
  template <Scalar T>
  void gather(Indices indices, Batch<T> out) const {
    parallel_ranges(out.size, chunk_for(out.size), [&](Index first, Index count) {
      read(indices.subspan(first, count), out.range(first, count));
    });
  }
  template <Scalar T = float>
  Tensor<T> gather(Indices indices) const {
    auto all = Tensor<T>::uninitialized(shape_.times(std::ssize(indices)));
    gather(indices, all.batch());
    return all;
  }
  template <Scalar T = float>
  Tensor<T> gather() const {
    return gather<T>(first_indices(size_));
  }

  /// Samples of `shape` that are made, when read, by transform(in, out) from these.
  template <class Transform>
  Source transformed(const Shape& shape, const Transform& transform) const {
    return derive(size_, shape, [input = *this, transform]<Scalar T>(Indices indices, Batch<T> out) {
      auto in = Tensor<T>::uninitialized(input.shape().times(out.size));
      input.read(indices, in.batch());
      transform(std::as_const(in).batch(), out);
    });
  }

  /// The output of a fitted layer.
  template <class Layer>
  Source through(const Layer& layer) const {
    return transformed(layer.output_shape(shape_), [layer](auto in, auto out) { layer.apply(in, out); });
  }

  /// The samples at those indices, in that order.
  Source subset(std::vector<Index> chosen) const {
    const Index count = std::ssize(chosen);
    return rearranged(count, [chosen = std::move(chosen)](Index index) { return chosen[index]; });
  }

  /// All samples, `rounds` times over.
  Source repeated(Index rounds) const {
    return rearranged(size_ * rounds, [size = size_](Index index) { return index % size; });
  }

  /// The same samples, always computed in T and then converted.
  template <Scalar T>
  Source computed_in() const {
    return derive(size_, shape_, [input = *this]<Scalar Asked>(Indices indices, Batch<Asked> out) {
      if constexpr (std::same_as<Asked, T>) {
        input.read(indices, out);
      } else {
        auto computed = Tensor<T>::uninitialized(out.shape.times(out.size));
        input.read(indices, computed.batch());
        copy(computed.view(), out.matrix());
      }
    });
  }

  /// A source that `read` makes from this one, and that is therefore read in chunks no larger than this one's.
  template <class Read>
  Source derive(Index size, const Shape& shape, Read read) const {
    Source result{size, shape, std::move(read)};
    result.chunk_size_ = std::min(result.chunk_size_, chunk_size_);
    return result;
  }

 private:
  template <Scalar T>
  using Reader = std::function<void(Indices, Batch<T>)>;

  /// Sample i of the result is sample original(i) of this source.
  template <class Original>
  Source rearranged(Index size, Original original) const {
    return derive(size, shape_, [all = *this, original = std::move(original)](Indices indices, auto out) {
      std::vector<Index> originals(indices.size());
      std::ranges::transform(indices, originals.begin(), std::cref(original));
      all.read(originals, out);
    });
  }

  /// A few samples may be costly ones, so they too are shared among the threads.
  Index chunk_for(Index count) const { return std::min(chunk_size_, std::max<Index>(divide_up(count, 8), 4)); }

  Index size_ = 0;
  Shape shape_;
  Index chunk_size_ = 1;
  std::tuple<Reader<float>, Reader<double>> readers_;
};

}  // namespace celm
