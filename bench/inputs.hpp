#pragma once

#include <celm/core/random.hpp>
#include <celm/core/tensor.hpp>

namespace celm::bench {

/// Uniform values from -1 to 1.
template <Scalar T = float>
Tensor<T> noise(const Shape& shape, std::uint64_t seed = 0) {
  Random random{seed};
  auto values = Tensor<T>::uninitialized(shape);
  for (T& value : values.values()) value = static_cast<T>(random.uniform(-1, 1));
  return values;
}

}  // namespace celm::bench
