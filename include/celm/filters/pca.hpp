#pragma once

#include <celm/backend/decompositions.hpp>
#include <celm/backend/products.hpp>
#include <celm/backend/symmetric.hpp>
#include <celm/filters/bank.hpp>
#include <celm/filters/patches.hpp>

namespace celm {

/// The leading eigenvectors of the sum of p p^T over patches p, each less its own mean, as in PCANet (Chan et al.
/// 2015).
struct PcaFilters {
  static constexpr std::string_view name = "pca";

  Index count = 8;
  Index size = 7;
  Index patches = 20'000;

  void fields(Fields& list) {
    list_filter_options(list, count, size);
    list_patches_option(list, patches);
  }

  Tensor<double> make(const Dataset& images, const Context& context) const {
    const Shape shape{count, size, size, images.shape().channels()};
    require_directions(name, shape);
    Tensor<double> samples = sample_patches<double>(images.samples, size, patches, context);
    remove_row_means(samples);
    const auto eigen = backend::eigensystem(backend::gram_of_columns(samples));
    return Tensor<double>::from(eigen.vectors.view().row_range(0, count)).reshaped(shape);
  }
};

extern template FilterBank::FilterBank(const PcaFilters&);

}  // namespace celm
