#pragma once

// Models of solid objects, as voxels or as several views.

#include <celm/filters/random.hpp>
#include <celm/layers/balance.hpp>
#include <celm/layers/each_channel.hpp>
#include <celm/layers/power.hpp>
#include <celm/layers/volumes.hpp>
#include <celm/models/architecture.hpp>
#include <celm/models/head.hpp>
#include <celm/models/stages.hpp>

namespace celm {

struct ElmLrf3d {
  static constexpr std::string_view name = "elm-lrf-3d";
  static constexpr std::string_view summary = "ELM-LRF on voxel grids";
  Index filters = 16;
  Index size = 3;
  Index cells = 5;
  Head head{};

  void fields(Fields& list) {
    list.option("filters", filters, {1, 65536}, "number of filters");
    list.option("size", size, {1, 32}, "side of each filter");
    list.option("cells", cells, {1, 128}, "about how many pooled outputs lie along the longest side");
    head.fields(list);
  }

  Layer assemble(const Dataset& data, const Context& context) const {
    const Shape volume = as_volume(data.shape(), name);
    const Index stride = divide_up(std::max({volume[0], volume[1], volume[2]}), cells + 1);
    // Voxels get a variance of 1, whether they came as 0 and 1 or as 0 and 255.
    return Sequential{Balance{std::sqrt(volume.size())},
                      VolumeConvolution{{.filters = RandomFilters{filters, size}, .padding = size / 2}},
                      VolumeSqrtPool{{divide_up(2 * stride, 3), stride}}, Power{}, head.assemble(data, context)};
  }
};

struct MultiView {
  static constexpr std::string_view name = "multi-view";
  static constexpr std::string_view summary =
      "each channel is a view: ELM-LRF and an autoencoder on each, pooled over the views";
  Index filters = 16;
  Index codes = 1024;
  Merge merge = Merge::max;
  Head head{};

  void fields(Fields& list) {
    list.option("filters", filters, {1, 65536}, "number of filters");
    list.option("codes", codes, {1, 65536}, "nodes in the autoencoder");
    list.option("merge", merge, "of the views' codes");
    head.fields(list);
  }

  Layer assemble(const Dataset& data, const Context& context) const {
    require_image(data.shape(), name);
    const Index stride = divide_up(std::max(data.shape().height(), data.shape().width()), 8);
    const Sequential view{standardized(RandomFilters{filters, 4}, context), SqrtPool{stride, stride}, Power{},
                          coding_layer(codes, Activation::sigmoid, 1.5, data, context)};
    return Sequential{EachChannel{view, merge}, head.assemble(data, context)};
  }
};

}  // namespace celm
