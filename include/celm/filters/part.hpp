#pragma once

#include <celm/filters/whitening.hpp>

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

  FilterSet make(const Dataset& images, const Context& context) const;
};

extern template FilterBank::FilterBank(const PartFilters&);

}  // namespace celm
