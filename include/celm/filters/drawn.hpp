#pragma once

#include <celm/filters/bank.hpp>
#include <celm/filters/patches.hpp>

namespace celm {

/// Filters with the values value(filter, x, y), where x and y count pixels from the middle, less their mean and
/// scaled to length 1. Every channel gets the same.
template <class Value>
Tensor<double> draw_bank(Index count, Index size, Index channels, const Value& value) {
  const double middle = static_cast<double>(size - 1) / 2;
  Tensor<double> filters{Shape{count, size, size, channels}};
  for (Index f = 0; f < count; ++f) {
    for (Index i = 0; i < filters.cols(); ++i) {
      const auto [row, col] = std::div(i / channels, size);
      filters(f, i) = value(f, static_cast<double>(col) - middle, static_cast<double>(row) - middle);
    }
  }
  remove_row_means(filters);
  normalise_rows(filters);
  return filters;
}

}  // namespace celm
