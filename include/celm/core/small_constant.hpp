#pragma once

#include <type_traits>

#include <celm/core/types.hpp>

namespace celm {

/// Calls use(count), with a count of up to 4 as a compile-time constant. A loop over so few channels then unrolls,
/// and the one around it can be vectorised.
template <class Use>
void with_small_constant(Index count, Use use) {
  switch (count) {
    case 1:
      return use(std::integral_constant<Index, 1>{});
    case 2:
      return use(std::integral_constant<Index, 2>{});
    case 3:
      return use(std::integral_constant<Index, 3>{});
    case 4:
      return use(std::integral_constant<Index, 4>{});
    default:
      return use(count);
  }
}

}  // namespace celm
