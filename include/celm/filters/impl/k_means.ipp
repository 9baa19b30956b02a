#include <celm/filters/k_means.hpp>
#include <celm/solvers/k_means.hpp>

namespace celm {

Tensor<double> KMeansFilters::make(const Dataset& images, const Context& context) const {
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

}  // namespace celm
