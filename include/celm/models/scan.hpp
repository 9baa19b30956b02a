#pragma once

#include <celm/layers/sequential.hpp>

namespace celm {

/// What makes a classifier look at every place of an image. `maps` run once over the whole image, so that
/// overlapping windows share their work. Each pixel of their output is a cell, and the cells cover the image
/// evenly. The classifier reads the `window` of cells around each one.
struct Scan {
  static constexpr std::string_view name = "scan";
  Sequential maps{};
  Index window = 1;
  Index superpixels = 0;

  // A fit sets the rest.
  Index channels = 1;
  Index height = 0;
  Index width = 0;
  double smallest = 0;
  double largest = 0;
  double aspect = 1;
  /// In segmentation, what enlarges the cells' scores. In detection, what corrects a box, from its features.
  Sequential finish{};

  void fields(Fields& list) {
    list.parts("maps", maps.layers);
    list.option("window", window, {1, 255}, "side of the classifier's input, in cells; odd");
    list.option("superpixels", superpixels, {0, 1e7},
                "if not 0, classify about that many regions, by their cells' mean");
    list.option("channels", channels, {1, 1e6}, "of the images");
    list.option("height", height, {0, 1e5}, "that images are stretched to; 0 keeps their own");
    list.option("width", width, {0, 1e5}, "the same");
    list.option("smallest", smallest, {0, 1e9}, "height of the objects that are looked for");
    list.option("largest", largest, {0, 1e9}, "the same");
    list.option("aspect", aspect, {1e-3, 1e3}, "their usual width over their height");
    list.parts("finish", finish.layers);
  }

  /// The side of a cell, in pixels.
  Index cell() const {
    const Shape grid = maps.output_shape({probe, probe, channels});
    if (grid.rank() != 3 || grid.height() != grid.width() || probe % grid.height() != 0)
      throw UsageError("the maps make ", grid, " of an image of ", probe, "x", probe,
                       ", and must divide it into equal square cells");
    return probe / grid.height();
  }

  /// What the classifier reads.
  Shape cell_shape() const {
    const Index depth = maps.output_shape({probe, probe, channels}).channels();
    return window == 1 ? Shape{depth} : Shape{window, window, depth};
  }

 private:
  static constexpr Index probe = 96;  // a side that the usual cells divide
};

}  // namespace celm
