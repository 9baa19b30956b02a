#pragma once

#include <celm/backend/decompositions.hpp>
#include <celm/backend/products.hpp>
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
    list.option("patches", patches, {1, 1e7}, "random patches to learn from");
  }

  Tensor<double> make(const Dataset& images, const Context& context) const {
    const Shape shape{count, size, size, images.shape().channels()};
    if (count > shape.item_size()) {
      throw UsageError("pca: patches of ", shape.item(), " have only ", shape.item_size(),
                       " principal directions, not ", count, "; use fewer or larger filters");
    }
    const auto width = static_cast<double>(shape.item_size());
    context.spare_memory(sizeof(double) * width * (static_cast<double>(patches) + 3 * width),
                         "learning PCA filters");
    Tensor<double> samples = sample_patches<double>(images.samples, size, patches, context.random());
    remove_row_means(samples);
    const auto eigen = backend::eigensystem(backend::product<double>(backend::transposed(samples), samples));
    return Tensor<double>::from(eigen.vectors.view().row_range(0, count)).reshaped(shape);
  }
};

}  // namespace celm
