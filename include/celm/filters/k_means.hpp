#pragma once

#include <cmath>
#include <vector>

#include <celm/filters/whitening.hpp>

namespace celm {

/// Spherical k-means (Coates and Ng 2012), from the first `count` points on: each point joins the centre with which
/// it has the largest product, and each centre moves to the unit vector along its points' sum, weighted by those
/// products. If `is_two_sided`, x and -x count as the same point.
inline Tensor<float> spherical_k_means(const Tensor<float>& points, Index count, Index rounds, bool is_two_sided) {
  auto centres = Tensor<float>::from(points.view().row_range(0, count));
  std::vector<Index> nearest(points.rows());
  std::vector<float> products(points.rows());
  for (Index round = 0; round < rounds; ++round) {
    normalise_rows(centres);
    const backend::Dense dense{.weights = centres};
    parallel_ranges(points.rows(), 96, [&](Index first, Index length) {
      auto all = Tensor<float>::uninitialized({length, count});
      backend::run<float>(dense, points.view().row_range(first, length), all.view());
      for (Index i = 0; i < length; ++i) {
        const auto row = all.view().row(i);
        const float highest = map(row).maxCoeff();
        const float lowest = is_two_sided ? map(row).minCoeff() : 0;
        products[first + i] = is_two_sided && -lowest > highest ? lowest : highest;
        nearest[first + i] = std::find(row.begin(), row.end() - 1, products[first + i]) - row.begin();
      }
    });
    for (Index i = 0; i < points.rows(); ++i)
      map(centres.view().row(nearest[i])) += products[i] * map(points.view().row(i));
  }
  normalise_rows(centres);
  return centres;
}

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
