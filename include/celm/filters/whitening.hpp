#pragma once

#include <cmath>

#include <celm/backend/symmetric.hpp>
#include <celm/filters/bank.hpp>
#include <celm/filters/patches.hpp>
#include <celm/solvers/principal.hpp>

namespace celm {

/// The option of every bank that whitens.
inline void list_floor_option(Fields& list, double& floor) {
  list.option("floor", floor, {1e-9, 1e9}, "added to each variance before whitening, as a share of their mean");
}

/// Centres the patches, and returns the matrix that whitens them: a row for each principal direction, the leading
/// one first, scaled by (its variance + floor * the mean variance)^(-power / 2).
inline Tensor<double> centre_and_whiten(Tensor<float>& patches, double floor, double power = 1) {
  remove_column_means(patches);
  auto [variances, directions] = backend::eigensystem(backend::gram_of_columns(patches));
  whiten(variances, directions, floor, power);
  return std::move(directions);
}

/// The leading principal directions of patches, scaled so that the responses have about equal variance. A
/// `Normalize` after them gives each whitened patch length 1.
struct WhiteningFilters {
  static constexpr std::string_view name = "whitening";
  Index count = 16;
  Index size = 3;
  double power = 1;
  double floor = 0.1;
  Index patches = 30'000;

  void fields(Fields& list) {
    list_filter_options(list, count, size);
    list.option("power", power, {0, 1}, "0 leaves the variances as they are, and 1 evens them out");
    list_floor_option(list, floor);
    list_patches_option(list, patches);
  }

  Tensor<double> make(const Dataset& images, const Context& context) const {
    const Shape shape{count, size, size, images.shape().channels()};
    require_directions(name, shape);
    Tensor<float> samples = sample_patches<float>(images.samples, size, patches, context);
    return Tensor<double>::from(centre_and_whiten(samples, floor, power).view().row_range(0, count))
        .reshaped(shape);
  }
};

extern template FilterBank::FilterBank(const WhiteningFilters&);

}  // namespace celm
