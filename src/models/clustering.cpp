#include <celm/layers/embed.hpp>
#include <celm/layers/normalize.hpp>
#include <celm/models/clustering.hpp>
#include <celm/solvers/k_means.hpp>

namespace celm {

Classifier cluster(const Source& samples, const ClusterOptions& options, const Architecture& architecture) {
  if (options.clusters < 2 || options.clusters > std::min(samples.size(), Dataset::max_classes))
    throw UsageError(samples.size(), " samples cannot make ", options.clusters, " clusters");
  const Context context{.seed = options.seed};
  const Dataset data{samples};
  // Around their mean, k clusters span k - 1 directions.
  const Layer layers = Layer{
      Sequential{
          architecture.assemble(data, context.part(0)), Embed{options.clusters - 1, options.neighbours},
          Normalize{}}}.fitted(data, context.part(1));
  TrainedModel model{.architecture = architecture.record().type,
                     .input = samples.shape(),
                     .layers = layers,
                     .head = {best_k_means(samples.through(layers).gather(), options.clusters, context.random())}};
  for (Index k = 0; k < options.clusters; ++k) model.classes.push_back(std::to_string(k));
  return Classifier{std::move(model)};
}

}  // namespace celm
