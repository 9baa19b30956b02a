#pragma once

// Models on hand-made descriptors of gradients.

#include <celm/layers/codebook.hpp>
#include <celm/layers/parallel.hpp>
#include <celm/layers/power.hpp>
#include <celm/layers/windows.hpp>
#include <celm/models/architecture.hpp>
#include <celm/models/head.hpp>
#include <celm/models/kernel_network.hpp>
#include <celm/models/stages.hpp>

namespace celm {

struct HogElm {
  static constexpr std::string_view name = "hog-elm";
  static constexpr std::string_view summary =
      "histograms of oriented gradients, signed and unsigned, after Z. Huang et al. 2017";
  Index size = 40;
  Index cell = 4;
  Index bins = 9;
  Head head{};

  void fields(Fields& list) {
    list.option("size", size, {24, 1024}, "larger images shrink to the area of a square of this side");
    list.option("cell", cell, {1, 128}, "side of a cell; a block has 2x2 of them");
    list.option("bins", bins, {2, 180}, "unsigned ones; there are twice as many signed ones");
    head.fields(list);
  }

  std::optional<Shape> picture_size() const { return size > 64 ? std::optional{Shape{size, size}} : std::nullopt; }

  Layer assemble(const Dataset& data, const Context& context) const {
    require_image(data.shape(), name);
    return Sequential{working_size(data.shape(), size),
                      direction_cells(2 * bins, cell, cell),
                      Parallel{Sequential{}, FoldChannels{}},
                      Windows{2},
                      Normalize{.floor = 1e-3, .per_pixel = true, .clip = 0.2},
                      Power{},
                      head.assemble(data, context)};
  }
};

struct Sift {
  static constexpr std::string_view name = "sift";
  static constexpr std::string_view summary =
      "dense SIFT, coded as words, by LLC or sparsely, in a spatial pyramid";
  Index size = 128;
  Index cell = 0;
  Codebook codebook{.coding = Coding::sparse};
  Head head{.components = 512};

  void fields(Fields& list) {
    list.option("size", size, {24, 1024}, "larger images shrink to the area of a square of this side");
    list.option("cell", cell, {0, 128},
                "side of a descriptor's 4x4 cells, and the step between descriptors; 0 goes by the size");
    codebook.list_options(list);
    head.fields(list);
  }

  std::optional<Shape> picture_size() const { return Shape{size, size}; }

  Layer assemble(const Dataset& data, const Context& context) const {
    require_image(data.shape(), name);
    const Resize resize = working_size(data.shape(), size);
    const Index side = cell > 0 ? cell : std::clamp<Index>(std::min(resize.height, resize.width) / 16, 2, 4);
    Codebook codes = codebook;
    codes.rounded = context.allows_rounding();
    return Sequential{resize,      direction_cells(8, side, side),
                      Windows{4},  Normalize{.floor = 1e-4, .per_pixel = true, .clip = 0.2},
                      codes,       Power{},
                      Normalize{}, head.assemble(data, context)};
  }
};

}  // namespace celm
