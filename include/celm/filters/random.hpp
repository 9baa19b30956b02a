#pragma once

#include <celm/backend/decompositions.hpp>
#include <celm/filters/bank.hpp>
#include <celm/solvers/principal.hpp>

namespace celm {

/// Orthogonalised Gaussian filters, as in ELM-LRF (Huang et al. 2015). When there are more filters than values in
/// one, they cannot be orthogonal to each other, and form a tight frame instead.
struct RandomFilters {
  static constexpr std::string_view name = "random";

  Index count = 48;
  Index size = 4;

  void fields(Fields& list) { list_filter_options(list, count, size); }

  Tensor<double> make(const Dataset& images, const Context& context) const {
    const Shape shape{count, size, size, images.shape().channels()};
    Random random = context.random();
    return backend::orthonormalise(gaussian_matrix(count, shape.item_size(), random)).reshaped(shape);
  }
};

extern template FilterBank::FilterBank(const RandomFilters&);

}  // namespace celm
