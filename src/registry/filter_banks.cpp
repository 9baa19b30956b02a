// Compiles and names the built-in filter banks.

#include <celm/filters/direction.hpp>
#include <celm/filters/gabor.hpp>
#include <celm/filters/given.hpp>
#include <celm/filters/impl/autoencoder.ipp>
#include <celm/filters/impl/k_means.ipp>
#include <celm/filters/impl/part.ipp>
#include <celm/filters/impl/two_d_pca.ipp>
#include <celm/filters/patch.hpp>
#include <celm/filters/pca.hpp>
#include <celm/filters/radial.hpp>
#include <celm/filters/random.hpp>
#include <celm/filters/stroke.hpp>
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
template FilterBank::FilterBank(const PartFilters&);
template FilterBank::FilterBank(const RadialFilters&);
template FilterBank::FilterBank(const StrokeFilters&);
template FilterBank::FilterBank(const TwoDPcaFilters&);
template FilterBank::FilterBank(const WhiteningFilters&);

void enrol_filter_banks(Registry& registry) {
  enrol<FilterBank, AutoencoderFilters, DirectionFilters, GaborFilters, GivenFilters, KMeansFilters, PatchFilters,
        PcaFilters, RandomFilters, PartFilters, RadialFilters, StrokeFilters, TwoDPcaFilters, WhiteningFilters>(
      registry);
}

}  // namespace celm
