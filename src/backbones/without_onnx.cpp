#include <celm/backend/network.hpp>

namespace celm::backend {

Network Network::open(const Request& request) {
  throw Error(
      request.file,
      ": this build of celm cannot run a backbone. Install ONNX Runtime, and configure with -DCELM_WITH_ONNX=ON");
}

}  // namespace celm::backend
