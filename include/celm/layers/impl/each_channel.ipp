#include <celm/layers/each_channel.hpp>

namespace celm {

void EachChannel::fit(const Dataset& input, const Context& context) {
  const Index channels = input.shape().channels();
  std::vector<Index> originals = first_indices(input.size() * channels);
  for (Index& index : originals) index /= channels;
  Dataset planes = input.subset(originals);
  if (planes.groups.empty()) planes.groups = std::move(originals);
  planes.samples = planes.samples.derive(planes.size(), plane_of(input.shape()),
                                         [images = planes.samples, channels]<Scalar T>(Indices rows, Batch<T> out) {
                                           const Tensor<T> all = images.gather<T>(rows);
                                           for (Index i = 0; i < out.size; ++i) {
                                             for (Index p = 0; p < out.shape.size(); ++p)
                                               out.sample(i)[p] = all(i, p * channels + rows[i] % channels);
                                           }
                                         });
  layers.fit(planes, context);
}

}  // namespace celm
