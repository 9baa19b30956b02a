// celm's own designs for segmentation and detection.

#include <celm/filters/whitening.hpp>
#include <celm/layers/balance.hpp>
#include <celm/layers/coordinates.hpp>
#include <celm/layers/parallel.hpp>
#include <celm/layers/power.hpp>
#include <celm/layers/standardize.hpp>
#include <celm/layers/windows.hpp>
#include <celm/models/scanner.hpp>
#include <celm/models/stages.hpp>

namespace celm {

Scanner Scanner::for_photographs(Index superpixels) {
  constexpr Index cell = 4;
  const auto weighted = [](const Sequential& layers, double weight) {
    return Sequential{layers, Balance{weight, true}};
  };
  const auto around = [](Index reach, Index spacing) {
    return Sequential{even_cells(reach, 1), Power{}, Windows{3, spacing, 1, spacing}};
  };
  const Parallel edges{weighted(around(1, 1), 1), weighted(around(3, 3), 1), weighted(around(6, 6), 1)};
  const Sequential brightness{Standardize{}, even_cells(cell, cell), Windows{3, 2, 1, 2}};
  const Parallel maps{Sequential{direction_cells(12, cell, cell), edges}, weighted(brightness, 0.7),
                      weighted({Coordinates{}, MeanPool{cell, cell}}, 2)};
  return {{.maps = {maps}, .superpixels = superpixels},
          Head{.components = 128, .whitening = 0.2, .hidden = 4096, .gamma = 2},
          144};
}

Scanner Scanner::for_spectra(Index bands, Index widest) {
  const Convolution principal{
      .filters = WhiteningFilters{.count = std::min<Index>(bands, 32), .size = 1, .floor = 1e-4},
      .standardized = true};
  Parallel windows;
  for (const Index reach : {1, 3, 6, 12, 20}) {
    if (2 * reach - 1 <= widest)
      windows.branches.emplace_back(Sequential{even_cells(reach, 1), Balance{reach == 1 ? 0.3 : 1, true}});
  }
  if (windows.branches.empty()) throw UsageError("the widest window is ", widest, ", and must be at least 1");
  return {{.maps = {principal, windows}}, Head{.components = 128, .whitening = 0, .hidden = 8192, .gamma = 1.5}};
}

Scanner Scanner::for_objects() {
  return {{.maps = {direction_cells(12, 4, 4), Power{}}, .window = 7},
          Head{.components = 128, .hidden = 2048, .gamma = 2, .hardest = 0.3}};
}

}  // namespace celm
