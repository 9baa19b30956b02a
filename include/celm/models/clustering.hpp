#pragma once

#include <celm/models/classifier.hpp>
#include <celm/models/elm.hpp>

namespace celm {

struct ClusterOptions {
  Index clusters = 2;
  Index neighbours = 7;  ///< see `Embed`
  std::uint64_t seed = 0;
};

/// ELM clustering (Gao Huang et al. 2014): the architecture's features, `Embed`, and k-means. The result is a
/// classifier whose classes are the clusters, "0" and so on, so it also places new samples. Its probabilities are
/// not calibrated.
Classifier cluster(const Source& samples, const ClusterOptions& options,
                   const Architecture& architecture = Elm{.hidden = 1000});

}  // namespace celm
