#pragma once

#include <algorithm>
#include <vector>

#include <celm/filters/bank.hpp>
#include <celm/filters/patches.hpp>

namespace celm {

/// Random crops of the training images, with zero mean and length 1. Flat crops are passed over.
struct PatchFilters {
  static constexpr std::string_view name = "patch";

  Index count = 32;
  Index size = 5;

  void fields(Fields& list) { list_filter_options(list, count, size); }

  Tensor<double> make(const Dataset& images, const Context& context) const {
    Tensor<double> crops = sample_patches<double>(images.samples, size, 8 * count + 1000, context.random());
    remove_row_means(crops);
    const double flat = 0.1 * map(crops).square().mean();
    std::vector<Index> order = first_indices(crops.rows());
    std::stable_partition(order.begin(), order.end(),
                          [&](Index i) { return map(crops.view().row(i)).square().mean() > flat; });
    order.resize(count);
    Tensor<double> filters = Source::borrow(crops.batch()).gather<double>(order);
    normalise_rows(filters);
    return filters;
  }
};

}  // namespace celm
