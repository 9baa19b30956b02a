#pragma once

#include <algorithm>

#include <celm/layers/resize.hpp>
#include <celm/models/elm_lrf.hpp>

namespace celm {

struct Auto {
  static constexpr std::string_view name = "auto";
  static constexpr std::string_view summary = "the default: elm-lrf, sized to fit the images";

  static Layer assemble(const Dataset& data, const Context& context) {
    require_image(data.shape(), name);
    const Resize resize{std::min<Index>(data.shape().height(), 32), std::min<Index>(data.shape().width(), 32)};
    const Index size = std::min<Index>({4, resize.height, resize.width});
    return Sequential{resize, ElmLrf{.size = size, .stride = 3}.assemble(data, context)};
  }
};

}  // namespace celm
