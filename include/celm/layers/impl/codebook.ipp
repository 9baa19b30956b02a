#include <celm/filters/patches.hpp>
#include <celm/layers/codebook.hpp>
#include <celm/solvers/k_means.hpp>
#include <celm/solvers/system.hpp>

namespace celm {

void Codebook::fit(const Dataset& input, const Context& context) {
  constexpr Index k_means_rounds = 8;
  constexpr Index refinements = 3;
  context.spare_memory(16 * std::pow(atoms, 2), concat("a dictionary of ", atoms, " atoms"));
  Tensor<float> samples =
      without_flat_rows(sample_patches<float>(input.samples, 1, std::max<Index>(60 * atoms, 5000), context), atoms);
  const Shape rows{samples.rows(), samples.cols()};
  samples = std::move(samples).reshaped(rows);
  dictionary = spherical_k_means(samples, atoms, k_means_rounds, false);
  for (Index round = 0; round < refinements && coding == Coding::sparse; ++round) dictionary = refined(samples);
  dictionary = context.keep(dictionary.as<double>());
}

/// With the codes U of the descriptors X, (U^T U + I) B = U^T X + the present atoms, which keeps those unused.
Tensor<float> Codebook::refined(const Tensor<float>& descriptors) const {
  RidgeSystem<double> system{backend::SymmetricMatrix<double>{atoms}, dictionary.as<double>()};
  for_each_code(descriptors.view(), [&](Index row, const auto& terms) {
    for (const auto& one : terms) {
      map(system.sides.view().row(one.atom)) +=
          (one.weight * map(descriptors.view().row(row))).template cast<double>();
      for (const auto& other : terms) {
        if (other.atom <= one.atom) system.matrix(one.atom, other.atom) += one.weight * other.weight;
      }
    }
  });
  if (!system.factorise(1, {}, "")) throw Error("the descriptors are not finite");
  auto result = system.solve(system.sides).cast<float>();
  normalise_rows(result);
  return result;
}

}  // namespace celm
