#pragma once

#include <celm/backend/symmetric.hpp>

namespace celm {

/// L^-1, where LL^T is the kernel between some landmarks, padded with zeros to `count` x `count`. Times a sample's
/// kernel values it gives Nystrom's features. `floor` times the mean diagonal is added, to bear duplicates.
inline Tensor<double> nystrom_mixing(backend::SymmetricMatrix<double> kernel, double floor, Index count) {
  kernel.add_to_diagonal(floor * kernel.mean_diagonal() + 1e-30);
  if (!backend::factorise(kernel)) throw Error("the kernel between the landmarks is not finite");
  Tensor<double> result(count, count);
  for (Index i = 0; i < kernel.order(); ++i) result(i, i) = 1;
  backend::solve_lower(kernel, result.view().row_range(0, kernel.order()));
  return result;
}

}  // namespace celm
