#pragma once

#include <concepts>
#include <cstddef>

namespace celm {

/// Sizes, counts and offsets: signed and 64 bits wide, as in Eigen.
using Index = std::ptrdiff_t;

/// The number types that layers and solvers compute in.
template <class T>
concept Scalar = std::same_as<T, float> || std::same_as<T, double>;

constexpr Index divide_up(Index value, Index divisor) { return (value + divisor - 1) / divisor; }
constexpr Index round_up(Index value, Index multiple) { return divide_up(value, multiple) * multiple; }

}  // namespace celm
