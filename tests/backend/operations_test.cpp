#include <celm/backend/operations.hpp>
#include <celm/backend/reference.hpp>

#include "support/checks.hpp"

namespace celm::test {
namespace {

template <class T>
class Kernels : public testing::Test {};
TYPED_TEST_SUITE(Kernels, Scalars, );

Activation any_activation(Random& random) {
  return static_cast<Activation>(random.below(std::ssize(names_of(Activation{}))));
}

backend::Window any_window(Index largest, Random& random) {
  const Index size = between(1, std::min<Index>(largest, 7), random);
  return {size, between(1, 3, random), random.below(size)};
}

TYPED_TEST(Kernels, FusedOperationsMatchTheReference) {
  using T = TypeParam;
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed};
    Shape shape{between(1, 14, random), between(1, 14, random), between(1, seed % 4 == 0 ? 40 : 3, random)};
    const Tensor<T> images = normal<T>(shape.times(2), random);
    backend::Fused operations{.activation = any_activation(random)};
    if (random.below(4) > 0) {
      const backend::Window window = any_window(std::min(shape.height(), shape.width()), random);
      const Index count = between(1, 70, random);
      Tensor<T> filters = normal<T>({count, window.size, window.size, shape.channels()}, random);
      for (T& value : filters.values()) value /= static_cast<T>(std::sqrt(filters.cols()));
      operations.convolve = {.filters = std::move(filters), .window = window};
      shape = window.output_shape(shape, count, "test");
    }
    if (random.below(4) > 0) {
      operations.pool = {static_cast<backend::Pool::Kind>(random.below(3)),
                         any_window(std::min(shape.height(), shape.width()), random)};
    }
    const Tensor<T> expected = backend::reference::run(operations, images);
    on_each_isa([&] {
      Tensor<T> actual{expected.shape()};
      backend::run<T>(operations, images.batch(), actual.batch());
      EXPECT_LT(error(actual, expected), tolerance<T>);
    });
  }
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
