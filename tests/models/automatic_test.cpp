#include <celm/celm.hpp>
#include <celm/models/trial.hpp>

#include "support/checks.hpp"
#include "support/images.hpp"

namespace celm::test {
namespace {

const Auto small_auto{.filters = 4};

/// A faint bar in noise. Class 0 is upright; class 1 is level, or else both slope, in opposite ways.
Dataset bars(Index count, bool slope) {
  constexpr Index side = 24;
  Random random{1};
  Tensor<float> images = normal<float>({count, side, side, 1}, random);
  std::vector<Index> labels;
  for (Index i = 0; i < count; ++i) {
    labels.push_back(i % 2);
    const Index down = slope || i % 2 == 0 ? 1 : 0;
    const Index across = slope ? 2 * (i % 2) - 1 : 1 - down;
    const Index middle = between(5, 18, random) * side + between(5, 18, random);
    for (Index k = -5; k <= 5; ++k) images(i, middle + k * (down * side + across)) += 2.5F;
  }
  return Dataset::labelled(std::move(images), labels);
}

bool averages_mirrors(const Auto& model, const Dataset& data) {
  return architecture_json(model.assemble(data, {})).contains(R"("flip": true)");
}

TEST(Auto, FlipsOnlyWhereClassesAreSymmetricOrItIsTold) {
  const Dataset symmetric = bars(900, false);
  const Dataset handed = bars(900, true);
  EXPECT_TRUE(averages_mirrors({}, symmetric));
  EXPECT_FALSE(averages_mirrors({}, handed));
  EXPECT_FALSE(averages_mirrors({.flip = Flip::no}, symmetric));
  EXPECT_TRUE(averages_mirrors({.flip = Flip::yes}, handed));
}

TEST(Auto, AssemblesForAnyShapeAndOptions) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Random random{seed};
    const Shape shape{between(1, 300, random), between(1, 300, random), between(1, 12, random)};
    const Dataset unread{Source{5, shape, [](Indices, auto) { ADD_FAILURE() << "data was read"; }}};
    const Auto model{.size = between(24, 80, random), .filters = between(0, 40, random), .flip = Flip::no};
    EXPECT_EQ(model.assemble(unread, {}).output_shape(shape), Shape{5}) << shape;
  }
}

TEST(Auto, LearnsFromTinyLargeAndManyChannelImages) {
  for (const Shape& shape : {Shape{6, 6, 1}, {70, 50, 3}, {12, 12, 20}}) {
    Classifier model{small_auto};
    model.fit(stripes(60, shape, 1, 2));
    EXPECT_GT(evaluate(model, stripes(40, shape, 2, 2)).accuracy(), 0.9) << shape;
  }
}

TEST(Auto, LearnsOneImageOfEachClassAndBearsBlankOnes) {
  const Dataset pair = stripes(2, {12, 12, 1}, 1, 2);
  Classifier model{small_auto};
  model.fit(pair);
  EXPECT_EQ(model.predict(pair.samples), pair.labels);
  model.fit(Dataset::labelled(Tensor<float>{Shape{4, 12, 12, 1}}, std::vector{0, 1, 0, 1}));
  EXPECT_TRUE(map(model.probabilities(pair.samples)).allFinite());
}

TEST(Auto, DoesNotDependOnTheScaleOfThePixels) {
  const Dataset data = stripes(60);
  const auto scores_at = [&](float scale) {
    Tensor<float> images = data.samples.gather();
    map(images) *= scale;
    const Dataset scaled = Dataset::labelled(images, data.labels);
    Classifier model{small_auto};
    model.fit(scaled, {.lambda = 0.1, .precision = Precision::float32});
    return model.scores(scaled.samples);
  };
  EXPECT_LT(error(scores_at(256), scores_at(1.0F / 256)), 0.01);
}

TEST(Best, TrainsOnCopiesAndAveragesItsPredictions) {
  Classifier model{Best{.landmarks = 150, .filters = 4}};
  EXPECT_EQ(model.fit(stripes(66)).features, 150);
  EXPECT_THAT(architecture_json(model.model().layers), says(R"("copies": 15)", R"("in_training": false)"));
  EXPECT_GT(evaluate(model, stripes(60, {12, 12, 1}, 2)).accuracy(), 0.97);
}

TEST(Trial, KeepsGroupsApartAndAsksForAClearGain) {
  Dataset one_group = stripes(300);
  one_group.groups.edit().assign(300, 7);
  EXPECT_FALSE(Trial(one_group, 300, {}).is_possible());
  EXPECT_TRUE(Trial::is_clearly_better({1, 2, 3}, {1.1, 2.1, 3.1}));
  EXPECT_FALSE(Trial::is_clearly_better({1, 2, 3}, {2, 1.3, 3}));
  EXPECT_FALSE(Trial::is_clearly_better({0, 0, 0}, {1e-4, 1e-4, 1e-4}));
}

TEST(Auto, BearsShiftsWhereThePhotographsHaveThem) {
  const Dataset train = patterns(120, 20, 1, 0.1, 48, 12);
  const auto accuracy = [&](Choice choice) {
    Classifier model{Auto{.filters = 4, .flip = Flip::no, .coarse = choice, .shifts = choice}};
    model.fit(train);
    return evaluate(model, patterns(200, 20, 2, 0.1, 48, 12)).accuracy();
  };
  EXPECT_GT(accuracy(Choice::by_trial), accuracy(Choice::no) + 0.05);
}

TEST(Auto, ShrinksToALimitOnItsFileAndOtherModelsSayThatTheyCannot) {
  const Dataset data = stripes(200, {12, 12, 3});
  for (const Index limit : {100'000, 700'000}) {
    Classifier model;
    model.fit(data, {.max_bytes = limit});
    EXPECT_THAT(model.model().bytes(), testing::AllOf(testing::Le(limit), testing::Gt(limit / 2)));
    EXPECT_GT(evaluate(model, stripes(60, {12, 12, 3}, 2)).accuracy(), 0.9);
  }
  EXPECT_THAT(failure([&] { Classifier{Elm{100}}.fit(data, {.max_bytes = 100'000}); }), says("limit is 100.0 kB"));
}

}  // namespace
}  // namespace celm::test
