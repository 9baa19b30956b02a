#include <celm/celm.hpp>
#include <celm/filters/part.hpp>
#include <celm/filters/radial.hpp>
#include <celm/filters/stroke.hpp>
#include <celm/filters/two_d_pca.hpp>
#include <celm/layers/convolution.hpp>
#include <celm/solvers/k_means.hpp>

#include "support/checks.hpp"
#include "support/images.hpp"

namespace celm::test {
namespace {

Tensor<double> made(const Filters& filters, const Dataset& images, std::uint64_t seed = 0) {
  return filters.make(images, {.seed = seed}).weights;
}

/// How far AA^T is from the identity.
double overlap(backend::Factor<double> a) {
  Tensor<double> gram = backend::product<double>(a, a.transposed());
  map(gram).matrix().diagonal().array() -= 1;
  return map(gram).abs().maxCoeff();
}

TEST(Filters, RandomOnesAreOrthonormalOrATightFrame) {
  const Dataset images = stripes(3, {8, 8, 2});
  EXPECT_LT(overlap(made(RandomFilters{32, 4}, images)), 1e-13);
  EXPECT_LT(overlap(backend::transposed(made(RandomFilters{48, 4}, images))), 1e-13);
}

TEST(Filters, AreFixedByTheSeedAndNotByTheThreads) {
  const Dataset images = stripes(200, {10, 9, 2});
  for (const Filters& bank : {Filters{RandomFilters{}},
                              {PatchFilters{}},
                              {PcaFilters{.patches = 999}},
                              {AutoencoderFilters{.patches = 999}},
                              {KMeansFilters{.patches = 999}},
                              {WhiteningFilters{.patches = 999}}}) {
    SCOPED_TRACE(bank.banks[0].record().type);
    const Tensor<double> filters = made(bank, images, 1);
    const ThreadLimit limit{1};
    EXPECT_EQ(error(made(bank, images, 1), filters), 0);
    EXPECT_GT(error(made(bank, images, 2), filters), 1e-3);
  }
}

TEST(Filters, HaveZeroMeanAndUnitLength) {
  const Dataset images = stripes(50, {10, 9, 3});
  for (const Filters& bank : {Filters{GaborFilters{40}},
                              {PatchFilters{}},
                              {PcaFilters{.patches = 999}},
                              {AutoencoderFilters{.patches = 999}}}) {
    SCOPED_TRACE(bank.banks[0].record().type);
    const Tensor<double> filters = made(bank, images);
    EXPECT_LT(map(filters).rowwise().sum().abs().maxCoeff(), 1e-5);
    EXPECT_LT((map(filters).square().rowwise().sum() - 1).abs().maxCoeff(), 1e-12);
  }
}

TEST(Filters, EachGaborOrientationAnswersToItsOwnStripes) {
  const Dataset images = stripes(4, {7, 7, 1}, 1, 4);
  const Tensor<double> filters = made(GaborFilters{.count = 8, .size = 7, .orientations = 4}, images);
  Tensor<double> energy = backend::product<double>(images.samples.gather<double>(), backend::transposed(filters));
  map(energy).leftCols(4) = map(energy).leftCols(4).square() + map(energy).rightCols(4).square();
  for (Index angle = 0; angle < 4; ++angle) EXPECT_EQ(best_of(energy.view().row(angle).first(4)), angle);
}

TEST(Filters, TheFirstPrincipalOnesFollowTheStripes) {
  const Tensor<double> filters = made(PcaFilters{.count = 2, .size = 5}, stripes(300, {12, 12, 1}, 1, 1));
  EXPECT_LT(overlap(filters), 1e-12);
  EXPECT_LT((map(filters).leftCols(20) - map(filters).rightCols(20)).abs().maxCoeff(), 0.02);  // all rows alike
  EXPECT_THAT(failure([] { made(PcaFilters{.count = 10, .size = 3}, stripes(3)); }), says("only 9"));
}

TEST(Filters, WhiteningOnesGiveUncorrelatedResponsesOfEqualSize) {
  const Dataset images = stripes(400);
  const Layer layer = Convolution{.filters = WhiteningFilters{.count = 6, .floor = 1e-6}, .standardized = true};
  auto maps = images.samples.through(layer.fitted(images, {})).gather<double>().reshaped({40'000, 6});
  map(maps) /= std::sqrt(maps.rows());
  EXPECT_LT(overlap(backend::transposed(maps)), 0.1);
}

TEST(Filters, KMeansFindsPlantedDirectionsOfEitherSign) {
  Random random{1};
  Tensor<float> points = normal<float>({900, 8}, random);
  for (Index i = 0; i < points.rows(); ++i) points(i, i % 3) += i % 2 == 0 ? 6 : -6;
  const Tensor<float> centres = spherical_k_means(points, 3, 5, true);
  for (Index k = 0; k < 3; ++k) EXPECT_GT(std::abs(centres(k, k)), 0.999);
}

TEST(Filters, AUnionCentresItsSmallerMembers) {
  const GivenFilters dot{tensor<double>({1, 1, 1, 1}, {5})};
  const Tensor<double> filters = made(GaborFilters{2, 3} + dot + RandomFilters{1, 2}, stripes(3));
  EXPECT_EQ(filters.shape(), (Shape{4, 3, 3, 1}));
  EXPECT_EQ(
      error(Tensor<double>::from(filters.view().row_range(2, 1)), tensor<double>({9}, {0, 0, 0, 0, 5, 0, 0, 0, 0})),
      0);
  EXPECT_THAT(failure([&] { made(dot, stripes(3, {5, 5, 3})); }), says("1x1x1x1", "1x1x1x3"));
}

TEST(Filters, BlankImagesGiveFiniteOnes) {
  const Dataset blank = Dataset::labelled(Tensor<float>{Shape{2, 8, 8, 1}}, std::vector{0, 1});
  EXPECT_TRUE(
      map(made(PatchFilters{} + PcaFilters{} + AutoencoderFilters{} + KMeansFilters{} + WhiteningFilters{4}, blank))
          .allFinite());
}

TEST(Filters, DrawnOnesAreDistinctWithMeanZeroAndLengthOne) {
  for (const Filters& bank : {Filters{RadialFilters{12, 7}}, Filters{StrokeFilters{}}}) {
    const Tensor<double> filters = bank.make(stripes(3, {12, 12, 2}), {}).weights;
    Tensor<double> cosines = backend::product<double>(filters, backend::transposed(filters));
    map(cosines).matrix().diagonal().array() -= 1;
    EXPECT_LT(map(filters).rowwise().sum().abs().maxCoeff(), 1e-12);
    EXPECT_LT(map(cosines).matrix().diagonal().norm(), 1e-12);
    EXPECT_LT(map(cosines).maxCoeff(), 0.999);
  }
}

TEST(Filters, TwoDPcaGivesOrthonormalFiltersOfRankOne) {
  const Tensor<double> filters = TwoDPcaFilters{6, 3, 500}.make(stripes(30), {});
  Tensor<double> cosines = backend::product<double>(filters, backend::transposed(filters));
  map(cosines).matrix().diagonal().array() -= 1;
  EXPECT_LT(map(cosines).abs().maxCoeff(), 1e-12);
  for (Index f = 0; f < 6; ++f) EXPECT_NEAR(filters(f, 0) * filters(f, 5), filters(f, 2) * filters(f, 3), 1e-12);
}

TEST(Filters, EachPartDetectorAnswersToOneKindOfPixel) {
  Tensor<float> images{Shape{30, 1, 1, 3}};
  for (Index i = 0; i < 30; ++i) images(i, i % 3) = 1;
  const auto [filters, bias] = PartFilters{.count = 3, .floor = 1e-6, .patches = 300}.make({images}, {.seed = 1});
  const Tensor<float> answers = applied(Affine{Tensor{filters}.reshaped({3, 3}), bias}, images);
  EXPECT_LT((map(answers).rowwise().maxCoeff() - 1).abs().maxCoeff(), 1e-3);
  EXPECT_LT((map(answers).abs().rowwise().sum() - 1).abs().maxCoeff(), 1e-3);
}

TEST(Filters, AConvolutionTakesEachBanksBiases) {
  const Dataset images = stripes(20);
  const AutoencoderFilters biased{.count = 3, .size = 3, .patches = 300, .biased = true};
  Convolution layer{RandomFilters{2, 3} + biased};
  layer.fit(images, {});
  const Tensor<double>& bias = layer.bias.as<double>();
  EXPECT_EQ(map(bias.values().first(2)).abs().sum(), 0);
  EXPECT_LT(error(bias.pick(std::array<Index, 3>{2, 3, 4}), biased.make(images, Context{}.part(1)).bias), 1e-6);
  EXPECT_GT(map(bias).abs().maxCoeff(), 0);
}

}  // namespace
}  // namespace celm::test
