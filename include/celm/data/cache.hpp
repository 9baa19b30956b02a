#pragma once

#include <memory>
#include <vector>

#include <celm/data/source.hpp>

namespace celm {

/// The same samples, with those at `kept` computed now, in T, and from then on copied from memory.
template <Scalar T>
Source cached(const Source& source, Indices kept) {
  const auto values = std::make_shared<const Tensor<T>>(source.gather<T>(kept));
  std::vector<Index> slots(source.size(), -1);
  for (Index slot = 0; slot < std::ssize(kept); ++slot) slots[kept[slot]] = slot;

  return source.derive(source.size(), source.shape(), [source, values, slots](Indices indices, auto out) {
    std::vector<Index> missing;
    for (const Index index : indices) {
      if (slots[index] < 0) missing.push_back(index);
    }
    // The missing ones are read into the front of the batch, then spread out from the back.
    Index fresh = std::ssize(missing);
    if (fresh > 0) source.read(missing, out.range(0, fresh));
    for (Index i = out.size - 1; i >= fresh; --i) {
      const auto row = out.matrix().row_range(i, 1);
      if (const Index slot = slots[indices[i]]; slot >= 0) {
        copy(values->view().row_range(slot, 1), row);
      } else {
        copy(out.matrix().row_range(--fresh, 1), row);
      }
    }
  });
}

}  // namespace celm
