#pragma once

#include <utility>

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
    Tensor<double> crops = sample_patches<double>(images.samples, size, 8 * count + 1000, context);
    remove_row_means(crops);
    auto filters = Tensor<double>::from(without_flat_rows(crops, count).view().row_range(0, count));
    normalise_rows(filters);
    return std::move(filters).reshaped(crops.shape().item().times(count));
  }
};

extern template FilterBank::FilterBank(const PatchFilters&);

}  // namespace celm
