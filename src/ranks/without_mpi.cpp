#include <celm/core/error.hpp>

#include "ranks/link.hpp"

namespace celm::detail {

std::shared_ptr<Link> Link::open() {
  throw Error(
      "this build of celm cannot train on several ranks. Install MPI, and configure with -DCELM_WITH_MPI=ON");
}

}  // namespace celm::detail
