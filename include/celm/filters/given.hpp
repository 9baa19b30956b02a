#pragma once

#include <utility>

#include <celm/filters/bank.hpp>

namespace celm {

/// The caller's own filters, of count x size x size x channels.
struct GivenFilters {
  static constexpr std::string_view name = "given";

  Index count = 1;
  Index size = 1;
  Weights values;

  GivenFilters() = default;
  explicit GivenFilters(Weights filters)
      : count(filters.shape()[0]), size(filters.shape()[1]), values(std::move(filters)) {
    if (values.shape().rank() != 4 || values.shape()[2] != size) {
      throw UsageError("given filters must be count x size x size x channels, not ", values.shape());
    }
  }

  void fields(Fields& list) {
    list_filter_options(list, count, size);
    list.state("values", values);
  }

  Tensor<double> make(const Dataset& /*images*/, const Context& /*context*/) const { return values.as<double>(); }
};

extern template FilterBank::FilterBank(const GivenFilters&);

}  // namespace celm
