#include <celm/eval/metrics.hpp>
#include <celm/filters/part.hpp>
#include <celm/solvers/k_means.hpp>
#include <celm/solvers/ridge.hpp>

namespace celm {

FilterSet PartFilters::make(const Dataset& images, const Context& context) const {
  const Tensor<float> samples = sample_patches<float>(images.samples, size, std::max(patches, 8 * count), context);
  Tensor<float> points = samples;
  const Tensor<double> whitening = centre_and_whiten(points, floor);
  points = backend::product<float>(points, backend::transposed(whitening.cast<float>()));
  const Tensor<float> centres = spherical_k_means(without_flat_rows(points, count), count, 5, false);
  Tensor<float> kinds = backend::product<float>(points, backend::transposed(centres));
  for (Index i = 0; i < kinds.rows(); ++i) mark_best(kinds.view().row(i));

  const double variance = (map(samples).rowwise() - map(samples.view().row(0))).square().mean() / 2;
  const double lambda = floor * variance * static_cast<double>(samples.rows()) + 1e-12;
  const Affine head = fit_ridge({samples, std::move(kinds)}, {lambda}, context.quiet()).head;
  return {Tensor{head.weights.as<double>()}.reshaped(samples.shape().item().times(count)), head.bias.as<double>()};
}

}  // namespace celm
