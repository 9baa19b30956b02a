#pragma once

#include <cmath>
#include <vector>

#include <celm/filters/whitening.hpp>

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

  Tensor<double> make(const Dataset& images, const Context& context) const;
};

extern template FilterBank::FilterBank(const KMeansFilters&);

}  // namespace celm
