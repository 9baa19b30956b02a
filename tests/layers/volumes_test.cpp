#include <celm/celm.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/images.hpp"

namespace celm::test {
namespace {

/// Calls visit(output, voxel or -1 outside, tap) for each tap of each output of a cubic window.
template <class Visit>
void for_each_tap(const Shape& in, const Shape& out, const backend::Window& window, const Visit& visit) {
  const Index size = window.size;
  for (Index place = 0; place < out[0] * out[1] * out[2]; ++place) {
    const std::array at{place / out[2] / out[1], place / out[2] % out[1], place % out[2]};
    for (Index tap = 0; tap < size * size * size; ++tap) {
      const std::array offset{tap % size, tap / size / size,
                              tap / size % size};  // a filter is rows x columns x depth
      Index voxel = 0;
      for (Index axis = 0; axis < 3 && voxel >= 0; ++axis) {
        const Index i = at[axis] * window.stride - window.padding + offset[axis];
        voxel = i < 0 || i >= in[axis] ? -1 : voxel * in[axis] + i;
      }
      if (voxel >= 0) visit(place, voxel, tap);
    }
  }
}

TEST(Volumes, ConvolutionAndPoolingMatchPlainLoops) {
  Random random{3};
  for (int round = 0; round < 20; ++round) {
    const Shape in{between(4, 7, random), between(4, 7, random), between(4, 7, random), between(1, 3, random)};
    const Tensor<double> voxels = normal(in.times(1), random);
    const Index count = between(1, 19, random);
    const Layer convolution = Layer{VolumeConvolution{{RandomFilters{count, between(1, 4, random)},
                                                       between(1, 2, random), between(0, 2, random)}}}
                                  .fitted({voxels}, {.precision = Precision::float64});
    const Convolution& slabs = convolution.as<VolumeConvolution>()->slabs;
    Tensor<double> sums{convolution.output_shape(in)};
    for_each_tap(in, sums.shape(), slabs.window(), [&](Index place, Index voxel, Index tap) {
      for (Index i = 0; i < count * in[3]; ++i)
        sums[place * count + i / in[3]] +=
            voxels[voxel * in[3] + i % in[3]] * slabs.weights.as<double>()(i / in[3], tap * in[3] + i % in[3]);
    });
    EXPECT_LT(error(applied(convolution, voxels), sums), tolerance<double>);

    const VolumeSqrtPool pool{{between(0, 3, random), between(1, 3, random)}};
    Tensor<double> squares{pool.output_shape(in)};
    for_each_tap(in, squares.shape(), pool.slices.operation().window, [&](Index place, Index voxel, Index /*tap*/) {
      for (Index c = 0; c < in[3]; ++c) squares[place * in[3] + c] += std::pow(voxels[voxel * in[3] + c], 2);
    });
    map(squares) = (map(squares) + 1e-4).sqrt();
    EXPECT_LT(error(applied(pool, voxels), squares), tolerance<double>);
  }
}

TEST(Volumes, TheScaleOfVoxelsAndTheOrderOfViewsDoNotMatter) {
  const Dataset data = stripes(60, {10, 10, 6});
  Tensor<float> faint = data.samples.gather();
  map(faint) /= 255;
  const auto features = [&](const Source& samples) {
    const Dataset same{samples, data.labels, data.classes};
    return samples.through(ElmLrf3d{.head = {HeadKind::linear}}.assemble(same, {}).fitted(same, {})).gather();
  };
  EXPECT_LT(error(features(faint), features(data.samples)), 1e-4);

  Classifier model{MultiView{.codes = 32}};
  model.fit(data);
  Tensor<float> reversed = data.samples.gather();
  for (Index pixel = 0; pixel < reversed.size(); pixel += 6) std::reverse(&reversed[pixel], &reversed[pixel] + 6);
  EXPECT_EQ(error(model.scores(reversed), model.scores(data.samples)), 0);
}

}  // namespace

}  // namespace celm::test
