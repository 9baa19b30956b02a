#pragma once

#include <celm/filters/whitening.hpp>
#include <celm/solvers/k_means.hpp>
#include <celm/solvers/ridge.hpp>

namespace celm {

/// Detectors of parts, after ELMConv (Park and Yang 2019): k-means sorts whitened patches into `count` kinds, and
/// ridge fits a filter and a bias that give 1 for its kind and 0 for the others. At size 1, behind random filters
/// and a sigmoid, the two convolutions are one ELM that slides over the image.
struct PartFilters {
  static constexpr std::string_view name = "part";

  Index count = 64;
  Index size = 1;
  double floor = 0.1;
  Index patches = 30'000;

  void fields(Fields& list) {
    list_filter_options(list, count, size);
    list_floor_option(list, floor);
    list_patches_option(list, patches);
  }

  FilterSet make(const Dataset& images, const Context& context) const {
    const Tensor<float> samples =
        sample_patches<float>(images.samples, size, std::max(patches, 8 * count), context);
    Tensor<float> points = samples;
    const Tensor<double> whitening = centre_and_whiten(points, floor);
    points = backend::product<float>(points, backend::transposed(whitening.cast<float>()));
    const Tensor<float> centres = spherical_k_means(without_flat_rows(points, count), count, 5, false);
    Tensor<float> kinds = backend::product<float>(points, backend::transposed(centres));
    for (Index i = 0; i < kinds.rows(); ++i) mark_best(kinds.view().row(i));

    const double variance = (map(samples).rowwise() - map(samples.view().row(0))).square().mean() / 2;
    const double lambda = floor * variance * static_cast<double>(samples.rows()) + 1e-12;
    const Affine head = fit_ridge({samples, std::move(kinds)}, {lambda}, context.quiet()).head;
    return {Tensor{head.weights.as<double>()}.reshaped(samples.shape().item().times(count)),
            head.bias.as<double>()};
  }
};

extern template FilterBank::FilterBank(const PartFilters&);

}  // namespace celm
