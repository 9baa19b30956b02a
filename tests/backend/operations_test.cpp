#include <celm/backend/operations.hpp>
#include <celm/backend/reference.hpp>
#include <celm/core/eigen.hpp>

#include "support/checks.hpp"

namespace celm::test {
namespace {

template <class T>
class Kernels : public testing::Test {};
TYPED_TEST_SUITE(Kernels, Scalars, );

/// Not `exp` or `sqrt`, which magnify the rounding errors of a sum.
Activation any_activation(Random& random) { return static_cast<Activation>(random.below(4)); }

backend::Window any_window(Index largest, Random& random) {
  const Index size = between(1, std::min<Index>(largest, 7), random);
  return {size, between(1, 3, random), random.below(size)};
}

template <Scalar T>
backend::Convolve any_convolution(const Shape& image, Random& random) {
  const backend::Window window = any_window(std::min(image.height(), image.width()), random);
  const Index count = between(1, image.size() > 10'000 ? 20 : 90, random);
  Tensor<T> filters = normal<T>({count, window.size, window.size, image.channels()}, random);
  map(filters) /= static_cast<T>(std::sqrt(filters.cols()));
  return {std::move(filters), window, random.below(2) == 0 ? Weights{normal<T>({count}, random)} : Weights{}};
}

backend::Pool any_pool(const Shape& maps, Random& random) {
  backend::Pool pool{static_cast<backend::Pool::Kind>(random.below(3)),
                     any_window(std::min(maps.height(), maps.width()), random)};
  pool.weights.resize(random.below(2) * pool.window.size);
  for (double& weight : pool.weights) weight = random.uniform(0, 1);
  return pool;
}

Shape any_image(Index most_channels, Random& random) {
  return {between(1, 14, random), between(1, 14, random), between(1, most_channels, random)};
}

template <Scalar T>
void expect_fused_as_reference(const Tensor<T>& images, Random& random) {
  Shape shape = images.shape().item();
  backend::Fused operations{.activation = any_activation(random)};
  if (random.below(3) > 0) {
    operations.convolve = any_convolution<T>(shape, random);
    shape = operations.convolve->window.output_shape(shape, 1, "test");
  }
  if (random.below(2) > 0) operations.rectify = {random.uniform(-0.2, 0.2), between(1, 2, random)};
  if (random.below(4) > 0) operations.pool = any_pool(shape, random);
  const Tensor<T> expected = backend::reference::run(operations, images);
  on_each_isa([&] {
    Tensor<T> actual{expected.shape()};
    backend::run<T>(operations, images.batch(), actual.batch());
    EXPECT_LT(error(actual, expected), tolerance<T>);
  });
}

TYPED_TEST(Kernels, FusedOperationsMatchTheReference) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed};
    expect_fused_as_reference(normal<TypeParam>(any_image(seed % 3 == 0 ? 40 : 5, random).times(2), random),
                              random);
  }
}

TYPED_TEST(Kernels, FusedOperationsMatchTheReferenceOnImagesOfSeveralBands) {
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed};
    expect_fused_as_reference(
        normal<TypeParam>(
            {1, between(30, 45, random), between(400, 700, random), 1 + random.below(2) * random.below(6)}, random),
        random);
  }
}

TYPED_TEST(Kernels, ResizingIsTheSameForEachChannelAlone) {
  using T = TypeParam;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed};
    const Tensor<T> image = normal<T>(any_image(seed % 2 == 0 ? 40 : 4, random).times(1), random);
    const Shape size = any_image(1, random);
    const Index channels = image.shape()[3];
    const auto planes =
        Tensor<T>::from_transposed(MatrixView<const T>{image.data(), image.size() / channels, channels});
    on_each_isa([&] {
      Tensor<T> together{Shape{1, size.height(), size.width(), channels}};
      Tensor<T> alone{size.times(channels)};
      backend::resize<T>(image.batch(), together.batch());
      backend::resize<T>({planes.data(), channels, {image.shape()[1], image.shape()[2], 1}}, alone.batch());
      EXPECT_LT(error(together, Tensor<T>::from_transposed(alone.view())), tolerance<T>);
    });
  }
}

TYPED_TEST(Kernels, RowsAreClippedStandardisedAndRaisedAsByPlainFormulas) {
  using T = TypeParam;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed};
    const Tensor<T> rows =
        normal<T>({between(1, 300, random), between(3, seed % 2 == 0 ? 150 : 5, random)}, random);
    const auto lengths = [](const Tensor<T>& values) { return map(values).square().rowwise().sum().sqrt().eval(); };
    Tensor<T> clipped = rows;
    map(clipped) = (map(rows).colwise() / lengths(rows)).min(T{0.25}).max(T{-0.25});
    map(clipped).colwise() /= lengths(clipped);
    Tensor<T> standard = rows;
    map(standard).colwise() -= map(rows).rowwise().mean();
    map(standard).colwise() /= lengths(standard) / std::sqrt(static_cast<T>(rows.cols()));
    Tensor<T> raised = rows;
    for (T& value : raised.values()) value = std::copysign(std::pow(std::abs(value), T{0.25}), value);
    on_each_isa([&] {
      Tensor<T> actual{rows.shape()};
      backend::normalise<T>(rows.batch(), 0, 0.25, actual.batch());
      EXPECT_LT(error(actual, clipped), tolerance<T>);
      Tensor<T> alone{rows.shape()};
      for (Index i = 0; i < rows.rows(); ++i)
        backend::normalise<T>(rows.batch().range(i, 1), 0, 0.25, alone.batch().range(i, 1));
      EXPECT_EQ(error(actual, alone), 0);
      backend::standardise<T>(rows, actual.view());
      EXPECT_LT(error(actual, standard), tolerance<T>);
      backend::power<T>(rows.values(), 0.25, actual.values());
      EXPECT_LT(error(actual, raised), tolerance<T>);
      backend::scale<T>(rows.values(), -3, actual.values());
      EXPECT_TRUE((map(actual) == -3 * map(rows)).all());
    });
  }
}

TYPED_TEST(Kernels, TheExponentialIsRightToTheLastBitsOverItsWholeRange) {
  using T = TypeParam;
  on_each_isa([] {
    for (Index step = -3600; step <= 3600; ++step) {
      const T x = static_cast<T>(step) / 100;
      T actual = x;
      backend::activate<T>(Activation::exp, {&actual, 1});
      ASSERT_NEAR(actual / std::exp(x), 1, 4 * std::numeric_limits<T>::epsilon()) << x;
    }
  });
}

TYPED_TEST(Kernels, DenseMatchesTheReferenceAndEachRowAlone) {
  using T = TypeParam;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed};
    const Index outputs = between(1, 80, random);
    const Tensor<T> in = normal<T>({between(1, 110, random), between(1, 60, random)}, random);
    const backend::Dense dense{normal<T>({outputs, in.cols()}, random),
                               seed % 2 == 0 ? Weights{normal<T>({outputs}, random)} : Weights{},
                               any_activation(random)};
    const Tensor<T> expected = backend::reference::run<T>(dense, in);
    on_each_isa([&] {
      Tensor<T> together(in.rows(), outputs);
      Tensor<T> alone(in.rows(), outputs);
      backend::run<T>(dense, in, together.view());
      for (Index i = 0; i < in.rows(); ++i)
        backend::run<T>(dense, in.view().row_range(i, 1), alone.view().row_range(i, 1));
      EXPECT_LT(error(together, expected), tolerance<T>);
      EXPECT_EQ(error(together, alone), 0);
    });
  }
}

TEST(RoundedKernels, StayWithinThreePercentWhateverTheScaleOfEachImage) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed};
    const Shape shape = any_image(seed % 4 == 0 ? 40 : 3, random);
    Tensor<float> images = normal<float>(shape.times(2), random);
    map(images).row(0) *= 1e4F;
    backend::Fused fused{.convolve = any_convolution<float>(shape, random)};
    fused.convolve->is_rounded = true;
    const backend::Dense dense{.weights = normal<float>({45, shape.size()}, random), .is_rounded = true};
    const Tensor<float> maps = backend::reference::run(fused, images);
    const Tensor<float> nodes = backend::reference::run<float>(dense, images);
    const auto expect_near = [](const Tensor<float>& actual, const Tensor<float>& expected) {
      EXPECT_LT(((map(actual) - map(expected)).square().rowwise().sum() / map(expected).square().rowwise().sum())
                    .sqrt()
                    .maxCoeff(),
                0.03);
    };
    on_each_isa([&] {
      Tensor<float> actual{maps.shape()};
      backend::run<float>(fused, images.batch(), actual.batch());
      expect_near(actual, maps);
      actual = Tensor<float>{nodes.shape()};
      backend::run<float>(dense, images, actual.view());
      expect_near(actual, nodes);
    });
  }
}

TYPED_TEST(Kernels, GradientsAndNormalisingMatchTheReference) {
  using T = TypeParam;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed};
    const Tensor<T> images = normal<T>(any_image(11, random).times(2), random);
    const Tensor<T> gradients = backend::reference::gradient<T>(images.batch());
    Tensor<T> units = images;
    map(units).colwise() /= (map(images).square().rowwise().sum() + 3).sqrt();
    on_each_isa([&] {
      Tensor<T> actual{gradients.shape()};
      backend::gradient<T>(images.batch(), actual.batch());
      EXPECT_LT(error(actual, gradients), tolerance<T>);
      actual = Tensor<T>{images.shape()};
      backend::normalise<T>(images.batch(), 3, 1, actual.batch());
      EXPECT_LT(error(actual, units), tolerance<T>);
    });
  }
}

TYPED_TEST(Kernels, ActivationsMatchTheReference) {
  using T = TypeParam;
  Random random{1};
  const Tensor<T> values = normal<T>({37}, random);
  for (Index kind = 0; kind < std::ssize(names_of(Activation{})); ++kind) {
    const auto activation = static_cast<Activation>(kind);
    Tensor<T> expected = values;
    for (T& value : expected.values()) value = backend::reference::activate(activation, value);
    on_each_isa([&] {
      Tensor<T> actual = values;
      backend::activate(activation, actual.values());
      EXPECT_LT(error(actual, expected), tolerance<T>) << name_of(activation);
    });
  }
}

TYPED_TEST(Kernels, ActivationsSaturateOnHugeInputs) {
  using T = TypeParam;
  on_each_isa([] {
    for (const Activation activation : {Activation::sigmoid, Activation::tanh}) {
      Tensor<T> values = tensor<T>({4}, {-1e30F, -200, 200, 1e30F});
      backend::activate(activation, values.values());
      const T low = activation == Activation::tanh ? -1 : 0;
      EXPECT_LT(error(values, tensor<T>({4}, {low, low, 1, 1})), tolerance<T>);
    }
  });
}

TYPED_TEST(Kernels, CentreSubtractsScalesAndSumsSquares) {
  using T = TypeParam;
  on_each_isa([] {
    const Tensor<T> in = tensor<T>({3}, {2, 4, 7});
    const Tensor<T> centre = tensor<T>({3}, {1, 6, 7});
    Tensor<T> out{Shape{3}};
    EXPECT_EQ(backend::centre<T>(in.values(), centre.values(), 3, out.values()), 45);
    EXPECT_THAT(std::vector(out.data(), out.data() + 3), testing::ElementsAre(3, -6, 0));
  });
}

TEST(Isa, ALimitGivesTheFastestSetBelowIt) {
  const backend::Isa before = backend::active_isa();
  backend::limit_isa(backend::Isa::portable);
  EXPECT_EQ(backend::active_isa(), backend::Isa::portable);
  backend::limit_isa(backend::Isa::amx);
  EXPECT_EQ(backend::active_isa(), backend::supported_isas().back());
  backend::limit_isa(before);
}

}  // namespace
}  // namespace celm::test
