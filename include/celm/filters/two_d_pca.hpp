#pragma once

#include <celm/backend/decompositions.hpp>
#include <celm/backend/symmetric.hpp>
#include <celm/filters/bank.hpp>
#include <celm/filters/patches.hpp>

namespace celm {

/// Filters of rank one, after 2DPCANet (Yu and Wu 2018). With patches P as matrices, each less its own mean, they
/// are u v^T for the eigenvectors u of the sum of PP^T and v of P^T P whose eigenvalues have the largest products.
/// A pixel's channels lie along the rows.
struct TwoDPcaFilters {
  static constexpr std::string_view name = "2d-pca";

  Index count = 8;
  Index size = 7;
  Index patches = 20'000;

  void fields(Fields& list) {
    list_filter_options(list, count, size);
    list_patches_option(list, patches);
  }

  Tensor<double> make(const Dataset& images, const Context& context) const;
};

extern template FilterBank::FilterBank(const TwoDPcaFilters&);

}  // namespace celm
