#pragma once

#include <cmath>
#include <vector>

#include <celm/filters/whitening.hpp>
#include <celm/solvers/k_means.hpp>

namespace celm {

/// Centres of whitened patches, as filters that apply to the patches as they are. With no rounds of k-means they
/// are random whitened patches. Flat patches are passed over, and the others' contrast is evened out to its square
/// root.
struct KMeansFilters {
  static constexpr std::string_view name = "k-means";
  Index count = 64;
  Index size = 5;
  Index rounds = 5;
  bool two_sided = true;
  double floor = 0.1;
  Index patches = 30'000;

  void fields(Fields& list) {
    list_filter_options(list, count, size);
    list.option("rounds", rounds, {0, 1000}, "of k-means; 0 gives random whitened patches");
    list.option("two_sided", two_sided, "count a patch and its negative as one, as a two-sided `rectify` does");
    list_floor_option(list, floor);
    list_patches_option(list, patches);
  }

  Tensor<double> make(const Dataset& images, const Context& context) const {
    Tensor<float> samples = sample_patches<float>(images.samples, size, std::max(patches, 8 * count), context);
    const Tensor<double> whitening = centre_and_whiten(samples, floor);
    Tensor<float> points =
        without_flat_rows(backend::product<float>(samples, backend::transposed(whitening.cast<float>())), count);
    for (Index i = 0; i < points.rows(); ++i) {
      auto point = map(points.view().row(i));
      point /= std::sqrt(std::sqrt(point.square().sum()) + 1e-20F);
    }
    const Tensor<float> centres = spherical_k_means(points, count, rounds, two_sided);
    return backend::product<double>(centres.cast<double>(), whitening)
        .reshaped({count, size, size, images.shape().channels()});
  }
};

extern template FilterBank::FilterBank(const KMeansFilters&);

}  // namespace celm
