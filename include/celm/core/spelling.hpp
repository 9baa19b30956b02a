#pragma once

#include <algorithm>
#include <numeric>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <celm/core/error.hpp>

namespace celm {

/// The fewest insertions, deletions and changes of one letter that turn one text into the other.
inline std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      diagonal =
          std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)}));
    }
  }
  return row.back();
}

/// " (did you mean 'radius'?)" for the nearest name, if about half of it is right, and otherwise nothing.
template <class Names>
std::string suggestion(std::string_view given, const Names& names) {
  const auto nearest =
      std::ranges::min_element(names, {}, [&](std::string_view name) { return edit_distance(given, name); });
  if (nearest == names.end() || 2 * edit_distance(given, *nearest) > nearest->size() + 1) return "";
  return concat(" (did you mean '", *nearest, "'?)");
}

}  // namespace celm
