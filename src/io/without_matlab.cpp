#include "io/matlab.hpp"

namespace celm::io {

Tensor<float> read_matlab(const std::filesystem::path& /*path*/, Index /*rank*/, const std::string& /*variable*/) {
  throw Error(
      "this build of celm cannot read MATLAB files. Install matio and build it again, or save the array as .npy");
}

}  // namespace celm::io
