#include <celm/layers/volumes.hpp>

namespace celm {

/// The filters learn from one random slab of each volume.
void VolumeConvolution::fit(const Dataset& input, const Context& context) {
  const Shape volume = as_volume(input.shape(), name);
  const Index depth = output_shape(input.shape())[0];
  Dataset images = input;
  images.samples =
      input.samples.derive(input.size(), slab_shape(volume), [&]<Scalar T>(Indices rows, Batch<T> out) {
        const Tensor<T> all = input.samples.gather<T>(rows);
        for (Index i = 0; i < out.size; ++i)
          read_slab<T>(all.view().row(i), volume, Random{Random::derive(context.seed, rows[i])}.below(depth),
                       out.sample(i));
      });
  slabs.fit(images, context);
}

}  // namespace celm
