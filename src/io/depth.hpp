#pragma once

// Colour pictures that each come with a depth map, as samples of four channels.

#include "io/picture_set.hpp"

namespace celm::io {

/// Gives each colour picture the depth map of its class whose path differs only by the word "depth", or by that in
/// place of "rgb" or "colour". The maps, and masks that are named in the same way, leave the list. If most pictures
/// have no depth map nothing changes, and if only some lack one that is an error.
void pair_with_depth(std::vector<PictureFile>& files);

/// The same for a model that needs the pairs. It also looks beside each picture, and in a folder "depth" beside its
/// own.
void require_depth(std::vector<PictureFile>& files);

/// The colours followed by the depth. Zeros in the map are holes, and are filled from around them.
Tensor<float> with_depth(const Tensor<float>& colours, const std::string& depth_file);

}  // namespace celm::io
