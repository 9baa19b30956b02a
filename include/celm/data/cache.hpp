#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include <celm/core/context.hpp>
#include <celm/data/source.hpp>

namespace celm {

/// The same samples, with those at `kept` computed now, in T, and from then on copied from memory. If they would
/// take more than a quarter of the memory that is left, nothing is kept.
template <Scalar T>
Source cached_in(const Source& source, Indices kept, const Context& context) {
  constexpr Index rows_between_reports = 4096;
  const double bytes = static_cast<double>(kept.size()) * static_cast<double>(source.shape().size()) * sizeof(T);
  if (bytes > context.spare_memory(0, "a fit") / 4) return source;

  std::vector<Index> held{std::from_range, kept};
  std::ranges::sort(held);
  held.erase(std::ranges::unique(held).begin(), held.end());
  auto values = Tensor<T>::uninitialized(source.shape().times(std::ssize(held)));
  for (Index first = 0; first < values.rows(); first += rows_between_reports) {
    context.report("features", first, values.rows());
    const Batch<T> some = values.batch().range(first, rows_between_reports);
    source.gather(Indices{held}.subspan(first, some.size), some);
  }
  const bool is_whole = std::ssize(held) == source.size();
  auto slot_of = [is_whole, held = std::move(held)](Index index) -> Index {
    if (is_whole) return index;
    const auto found = std::ranges::lower_bound(held, index);
    return found != held.end() && *found == index ? found - held.begin() : -1;
  };

  auto read = [rest = is_whole ? Source{} : source, values = std::move(values), slot_of = std::move(slot_of),
               claim = context.claim_memory(bytes)](Indices indices, auto out) {
    std::vector<Index> missing;
    for (const Index index : indices) {
      if (slot_of(index) < 0) missing.push_back(index);
    }
    // The missing ones are read into the front of the batch, then spread out from the back.
    Index fresh = std::ssize(missing);
    if (fresh > 0) rest.read(missing, out.range(0, fresh));
    for (Index i = out.size - 1; i >= fresh; --i) {
      const auto row = out.matrix().row_range(i, 1);
      if (const Index slot = slot_of(indices[i]); slot >= 0) {
        copy(values.view().row_range(slot, 1), row);
      } else {
        copy(out.matrix().row_range(--fresh, 1), row);
      }
    }
  };
  return source.derive(source.size(), source.shape(), std::move(read));
}

/// The same, in the precision of the context's layers.
inline Source cached(const Source& source, Indices kept, const Context& context) {
  return (context.precision == Precision::float64 ? cached_in<double> : cached_in<float>)(source, kept, context);
}

}  // namespace celm
