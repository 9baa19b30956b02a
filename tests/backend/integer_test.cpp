#include <celm/backend/reference.hpp>
#include <celm/backend/rounded_block.hpp>
#include <celm/core/eigen.hpp>

#include "kernels/integer/dispatch.hpp"
#include "support/checks.hpp"

namespace celm::backend::integer {
extern const Kernels emulated_amx, emulated_avx_vnni, emulated_avx512_vnni;
}

namespace celm::test {
namespace {

using backend::RoundedBlock;
using backend::SymmetricMatrix;
namespace integer = backend::integer;

const std::array emulated{&integer::emulated_amx, &integer::emulated_avx_vnni, &integer::emulated_avx512_vnni};

/// Where value k of a vector lies in panels of that depth.
Index place_in_panels(Index vector, Index k, Index depth) {
  return (vector / 16 * depth / 4 + k / 4) * 64 + vector % 16 * 4 + k % 4;
}

/// Over the triangle and its border.
double gram_error(const SymmetricMatrix<float>& actual, const Tensor<double>& expected) {
  Tensor<double> found = expected;
  for (Index i = 0; i < actual.rows(); ++i) {
    for (Index j = 0; j < std::min(i + 1, actual.order()); ++j) found(i, j) = actual(i, j);
  }
  return error(found, expected);
}

Tensor<float> restored(const RoundedBlock& block) {
  Tensor<float> values(block.count(), block.depth());
  block.get_rows(0, values.view());
  return values;
}

TEST(RoundedBlock, RowsAndColumnsRoundAlikeToHalfAStep) {
  Random random{1};
  Tensor<float> rows = normal<float>({300, 77}, random);
  map(rows.view().row(3)) = 0;
  map(rows.view().row(4)) *= 1e20F;
  on_each_isa([&] {
    RoundedBlock block{rows.rows(), rows.cols()};
    block.set_rows(0, rows);
    const Tensor<float> back = restored(block);
    for (Index i = 0; i < rows.rows(); ++i) {
      EXPECT_FLOAT_EQ(127 * block.step(i), map(rows.view().row(i)).abs().maxCoeff());
      EXPECT_LE((map(back.view().row(i)) - map(rows.view().row(i))).abs().maxCoeff(), 0.5001F * block.step(i));
    }
    EXPECT_TRUE(
        (map(restored(RoundedBlock::of_columns(Tensor<float>::from_transposed(rows.view())))) == map(back)).all());
  });
}

TEST(RoundedBlock, GramMatrixIsThatOfTheRoundedValues) {
  struct Size {
    Index order, border, depth;
  };
  for (const Size size : {Size{1, 0, 1}, {33, 3, 65}, {383, 10, 30}, {800, 0, 7}, {70, 400, 9}, {50, 2, 2048}}) {
    SCOPED_TRACE(size.order);
    Random random{2};
    const auto block = RoundedBlock::of_columns(normal<float>({size.depth, size.order + size.border}, random));
    const Tensor<float> values = restored(block);
    Tensor<double> twice = backend::reference::product<float>(values, backend::transposed(values));
    map(twice) *= 2;
    on_each_isa([&] {
      SymmetricMatrix<float> matrix{size.order, size.border};
      block.add_gram_to(matrix);
      block.add_gram_to(matrix);
      EXPECT_LT(gram_error(matrix, twice), 2e-6);
    });
  }
}

TEST(RoundedBlock, TheLargestSumsDoNotOverflow) {
  Tensor<float> values(RoundedBlock::max_depth, 2);
  map(values).col(0) = 127;
  map(values).col(1) = -127;
  on_each_isa([&] {
    SymmetricMatrix<float> matrix{2};
    RoundedBlock::of_columns(values).add_gram_to(matrix);
    EXPECT_FLOAT_EQ(matrix(0, 0), 127.0F * 127 * RoundedBlock::max_depth);
    EXPECT_FLOAT_EQ(matrix(1, 0), -matrix(0, 0));
  });
}

TEST(EmulatedKernels, GiveTheExactGramMatrix) {
  for (const auto& [count, depth] : {std::pair<Index, Index>{416, 64}, {64, 2048}}) {
    Random random{3};
    Tensor<float> values(count, depth);
    Tensor<std::int8_t> bytes(count, depth);
    Tensor<float> steps{Shape{count}};
    for (Index i = 0; i < count; ++i) {
      steps[i] = static_cast<float>(1 << i % 3);
      for (Index k = 0; k < depth; ++k) {
        const Index value = between(-127, 127, random);
        values(i, k) = steps[i] * static_cast<float>(value);
        bytes[place_in_panels(i, k, depth)] = static_cast<std::int8_t>(value);
      }
    }
    const Tensor<double> expected = backend::reference::product<float>(values, backend::transposed(values));
    for (const integer::Kernels* kernels : emulated) {
      SymmetricMatrix<float> matrix{count - 5, 5};
      integer::add_strips(*kernels, {reinterpret_cast<const std::int32_t*>(bytes.data()), steps.data(), count},
                          depth / 4, matrix);
      EXPECT_EQ(gram_error(matrix, expected), 0);
    }
  }
}

TEST(EmulatedKernels, GiveTheExactProductsOfBytesAndWeights) {
  constexpr Index depth = 192;
  for (const auto& [count, used] : {std::pair<Index, Index>{1, 3}, {37, 130}, {96, depth}}) {
    Random random{4};
    Tensor<std::uint8_t> inputs(round_up(count, 32), depth);
    for (std::uint8_t& value : inputs.values()) value = static_cast<std::uint8_t>(random.below(256));
    Tensor<std::int8_t> weights(32, depth);
    Tensor<std::int32_t> expected(count, 32);
    for (Index j = 0; j < 32; ++j) {
      for (Index k = 0; k < used; ++k) {
        const auto weight = static_cast<int>(between(-63, 63, random));
        weights[place_in_panels(j, k, depth)] = static_cast<std::int8_t>(weight);
        for (Index i = 0; i < count; ++i) expected(i, j) += weight * inputs(i, k);
      }
    }
    for (const integer::Kernels* kernels : emulated) {
      Tensor<std::int32_t> sums(inputs.rows(), 32);
      kernels->multiply({reinterpret_cast<const std::int32_t*>(inputs.data()), count, depth / 4, divide_up(used, 4),
                         reinterpret_cast<const std::int32_t*>(weights.data()), 32, sums.data()});
      EXPECT_EQ(error(Tensor<std::int32_t>::from(sums.view().row_range(0, count)), expected), 0);
    }
  }
}

}  // namespace
}  // namespace celm::test
