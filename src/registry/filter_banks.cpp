// Compiles and names the built-in filter banks.

#include <celm/filters/autoencoder.hpp>
#include <celm/filters/direction.hpp>
#include <celm/filters/gabor.hpp>
#include <celm/filters/given.hpp>
#include <celm/filters/k_means.hpp>
#include <celm/filters/patch.hpp>
#include <celm/filters/pca.hpp>
#include <celm/filters/random.hpp>
#include <celm/filters/whitening.hpp>

#include "registry/builtin.hpp"

namespace celm {

template FilterBank::FilterBank(const AutoencoderFilters&);
template FilterBank::FilterBank(const DirectionFilters&);
template FilterBank::FilterBank(const GaborFilters&);
template FilterBank::FilterBank(const GivenFilters&);
template FilterBank::FilterBank(const KMeansFilters&);
template FilterBank::FilterBank(const PatchFilters&);
template FilterBank::FilterBank(const PcaFilters&);
template FilterBank::FilterBank(const RandomFilters&);
template FilterBank::FilterBank(const WhiteningFilters&);

void enrol_filter_banks(Registry& registry) {
  enrol<FilterBank, AutoencoderFilters, DirectionFilters, GaborFilters, GivenFilters, KMeansFilters, PatchFilters,
        PcaFilters, RandomFilters, WhiteningFilters>(registry);
}

}  // namespace celm
