#include <celm/celm.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/images.hpp"

namespace celm::test {
namespace {

Tensor<double> unit_rows(Index rows, Index cols, Random& random) {
  Tensor<double> result = normal({rows, cols}, random);
  map(result) += 1;
  for (Index i = 0; i < rows; ++i) map(result.view().row(i)).matrix().normalize();
  return result;
}

/// The dense code of one descriptor, and each atom's product with what that leaves of it.
std::pair<Tensor<double>, Tensor<double>> code_of(const Tensor<double>& x, const Tensor<double>& atoms,
                                                  Coding coding, Index neighbours) {
  const Weights held = atoms;
  Coder<double> coder{held, coding, neighbours, 0.2};
  Tensor<double> code(1, atoms.rows());
  for (const auto& [atom, weight] :
       coder(x.values(), backend::product<double>(x, backend::transposed(atoms)).values()))
    code[atom] = weight;
  Tensor<double> rest = x;
  backend::multiply<double>(code, atoms, rest.view(), backend::Store::subtract);
  return {code, backend::product<double>(rest, backend::transposed(atoms))};
}

TEST(Coding, CodesMeetTheConditionsOfTheirOptima) {
  Random random{2};
  for (int round = 0; round < 20; ++round) {
    const Tensor<double> atoms = unit_rows(37, 16, random);
    const Tensor<double> x = unit_rows(1, 16, random);
    const Tensor<double> products = backend::product<double>(x, backend::transposed(atoms));
    EXPECT_EQ(code_of(x, atoms, Coding::words, 5).first[best_of(products.values())], 1);

    const auto [sparse, slopes] = code_of(x, atoms, Coding::sparse, 37);
    EXPECT_LT(map(slopes).abs().maxCoeff(), 0.1 + 0.03);
    EXPECT_LT((map(sparse).sign().abs() * (map(slopes) - 0.1 * map(sparse).sign())).abs().maxCoeff(), 0.03);

    const auto [local, pulls] = code_of(x, atoms, Coding::llc, 5);
    EXPECT_EQ((map(local) != 0).count(), 5);
    EXPECT_NEAR(map(local).sum(), 1, 1e-12);
    EXPECT_LT(
        (map(local) != 0).select(map(pulls), -1).maxCoeff() - (map(local) != 0).select(map(pulls), 1).minCoeff(),
        1e-3);
    EXPECT_GT((map(local) != 0).select(map(products), 1).minCoeff(),
              (map(local) == 0).select(map(products), -1).maxCoeff());
  }
}

TEST(Coding, WordsAreCountedInEachCellOfThePyramid) {
  const Codebook book{
      .atoms = 2, .coding = Coding::words, .levels = 2, .dictionary = tensor<float>({2, 2}, {1, 0, 0, 1})};
  const auto image = tensor<float>({1, 2, 2, 2}, {1, 0, 0.1F, 0.9F, 0, 0, 0.8F, 0.2F});
  EXPECT_EQ(error(applied(book, image), tensor<double>({10}, {0.25, 0.125, 0.125, 0, 0, 0.125, 0, 0, 0.125, 0})),
            0);
}

TEST(Descriptors, AnEdgeVotesForItsOwnDirectionAndItsOppositeSharesTheUnsignedBin) {
  Tensor<float> ramps{Shape{2, 12, 12, 1}};
  for (Index i = 0; i < 144; ++i) ramps(1, i) = -(ramps(0, i) = static_cast<float>(i % 12));
  const Layer cells = Layer{direction_cells(8, 4, 4)}.fitted({ramps}, {});
  const Tensor<float> votes = applied(cells, ramps);
  ASSERT_EQ(votes.shape(), Shape({2, 3, 3, 8}));
  for (const Index i : {0, 1})
    EXPECT_NEAR(votes(i, 32 + 4 * i), map(votes.view().row(i).subspan(32, 8)).sum(), 1e-5);
  const Tensor<float> folded = applied(FoldChannels{}, votes);
  EXPECT_GT(folded(0, 16), 0);
  EXPECT_NEAR(folded(0, 16), folded(1, 16), 1e-5);
}

TEST(Descriptors, WindowsHoldThePixelsAroundEachPlace) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Random random{seed};
    const Windows layer{between(1, 4, random), between(1, 2, random), between(1, 3, random), between(0, 9, random)};
    const Shape shape{between(7, 12, random), between(7, 12, random), between(1, 7, random)};
    const Tensor<double> image = normal({1, shape.height(), shape.width(), shape.channels()}, random);
    const Shape grid = layer.output_shape(shape);
    Tensor<double> expected{grid};
    for (Index i = 0; i < expected.size(); ++i) {
      const auto [y, x] = std::div(i / grid.channels(), grid.width());
      const auto [down, across] = std::div(i % grid.channels() / shape.channels(), layer.size);
      const Index row = mirrored(y * layer.stride - layer.padding + down * layer.spacing, shape.height());
      const Index col = mirrored(x * layer.stride - layer.padding + across * layer.spacing, shape.width());
      expected[i] = image[(row * shape.width() + col) * shape.channels() + i % shape.channels()];
    }
    EXPECT_EQ(error(applied(layer, image), expected), 0) << seed;
  }
}

TEST(Descriptors, ClippingKeepsTheLengthAndWindowsMirrorTheEdges) {
  EXPECT_LT(error(applied(Normalize{.clip = 0.3}, tensor<double>({1, 3}, {3, -4, 0})),
                  tensor<double>({3}, {std::sqrt(0.5), -std::sqrt(0.5), 0})),
            1e-12);
  const auto image = tensor<double>({1, 1, 3, 1}, {1, 2, 3});
  EXPECT_EQ(error(applied(Windows{2, 3, 2, 2}, image), tensor<double>({8}, {2, 2, 2, 2, 1, 3, 1, 3})), 0);
  EXPECT_EQ(error(windows_of(image.cast<float>().reshaped({1, 3, 1}), 3).subset({2}).gather(),
                  tensor<double>({9}, {2, 3, 3, 2, 3, 3, 2, 3, 3})),
            0);
}

TEST(Resizing, BicubicKeepsAParabolaThatBilinearFlattens) {
  Tensor<float> parabola{Shape{1, 12, 1}};
  for (Index x = 0; x < 12; ++x) parabola[x] = static_cast<float>(x * x);
  const Tensor<float> cubic = conform(parabola.values(), parabola.shape(), {1, 24, 1}, Interpolation::bicubic);
  for (Index x = 4; x < 20; ++x) EXPECT_NEAR(cubic[x], std::pow(0.5 * static_cast<double>(x) - 0.25, 2), 1e-4);
}

}  // namespace

}  // namespace celm::test
