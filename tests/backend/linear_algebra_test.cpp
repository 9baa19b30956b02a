#include <celm/backend/decompositions.hpp>
#include <celm/backend/reference.hpp>
#include <celm/backend/symmetric.hpp>
#include <celm/core/eigen.hpp>

#include "support/checks.hpp"

namespace celm::test {
namespace {

using backend::product;
using backend::transposed;

template <class T>
class LinearAlgebra : public testing::Test {};
TYPED_TEST_SUITE(LinearAlgebra, Scalars, );

Tensor<double> identity(Index order) {
  Tensor<double> matrix(order, order);
  map(matrix).matrix().setIdentity();
  return matrix;
}

TYPED_TEST(LinearAlgebra, ProductsMatchTheReferenceAcrossPieces) {
  using T = TypeParam;
  Random random{1};
  const Tensor<T> a = normal<T>({530, 3}, random);
  const Tensor<T> b = normal<T>({1040, 3}, random);
  const auto a_turned = Tensor<T>::from_transposed(a.view());
  const auto b_turned = Tensor<T>::from_transposed(b.view());
  const Tensor<double> expected = backend::reference::product<T>(a, b_turned);
  EXPECT_LT(error(product<T>(a, transposed(b)), expected), tolerance<T>);
  EXPECT_LT(error(product<T>(transposed(a_turned), b_turned), expected), tolerance<T>);
  EXPECT_THAT(failure([&] { product<T>(a, b); }), says("530x3", "1040x3"));
}

TYPED_TEST(LinearAlgebra, TiledCholeskyLeavesASmallResidual) {
  using T = TypeParam;
  for (const Index order : {1, 50, 384, 385, 900}) {
    Random random{2};
    const Tensor<T> a = normal<T>({order, 40}, random);
    const Tensor<T> b = normal<T>({order, 3}, random);
    backend::SymmetricMatrix<T> matrix{order};
    backend::add_gram<T>(matrix, a);
    for (Index i = 0; i < order; ++i) matrix(i, i) += 100;
    ASSERT_TRUE(backend::factorise(matrix));
    Tensor<T> x = b;
    backend::solve_factorised(matrix, x.view());
    Tensor<T> back = product<T>(a, product<T>(transposed(a), x));
    map(back) += 100 * map(x);
    EXPECT_LT(error(back, b), tolerance<T>) << order;
  }
}

TYPED_TEST(LinearAlgebra, CholeskyReportsBreakdown) {
  using T = TypeParam;
  for (const T bad : {T{-1}, std::numeric_limits<T>::quiet_NaN()}) {
    backend::SymmetricMatrix<T> matrix{400};
    for (Index i = 0; i < 400; ++i) matrix(i, i) = i == 390 ? bad : 1;
    EXPECT_FALSE(backend::factorise(matrix));
  }
}

TEST(Decompositions, EigenvectorsAreSortedSignedAndRebuildTheMatrix) {
  Random random{3};
  const Tensor<double> a = normal({20, 30}, random);
  const Tensor<double> matrix = product<double>(a, transposed(a));
  const auto [values, vectors] = backend::eigensystem(matrix);
  EXPECT_TRUE(std::ranges::is_sorted(values.values(), std::greater{}));
  Tensor<double> scaled = vectors;
  map(scaled).colwise() *= map(values).col(0);
  EXPECT_LT(error(product<double>(transposed(vectors), scaled), matrix), 1e-12);
  EXPECT_GT(backend::eigensystem(tensor<double>({2, 2}, {2, -1, -1, 2})).vectors(0, 0), 0);
}

TEST(Decompositions, NearestOrthogonalUndoesASymmetricStretch) {
  Random random{4};
  const Tensor<double> rotation = backend::orthonormalise(normal({9, 9}, random));
  EXPECT_LT(error(product<double>(rotation, transposed(rotation)), identity(9)), 1e-13);
  const Tensor<double> a = normal({9, 20}, random);
  const Tensor<double> stretched = product<double>(rotation, product<double>(a, transposed(a)));
  EXPECT_LT(error(backend::nearest_orthogonal(stretched), rotation), 1e-12);
}

}  // namespace
}  // namespace celm::test
