#include <celm/celm.hpp>

#include "support/checks.hpp"
#include "support/images.hpp"

namespace celm::test {
namespace {

using testing::ElementsAre;

const Tensor<double> ramp = tensor<double>({1, 2, 3, 1}, {1, 2, 3, 4, 5, 6});

Tensor<double> warped(const Warp& warp) {
  Tensor<double> result{ramp.shape()};
  backend::warp<double>(ramp.shape().item(), ramp.values(), warp.places(ramp.shape().item()).values(),
                        result.values());
  return result;
}

TEST(Warp, ReadsBetweenPixelsAndExtendsTheEdges) {
  EXPECT_EQ(error(warped({}), ramp), 0);
  EXPECT_EQ(error(warped(Warp{}.mirrored()), tensor<double>({6}, {3, 2, 1, 6, 5, 4})), 0);
  EXPECT_EQ(error(warped({.shift = {-9, 0.5}}), tensor<double>({6}, {1.5, 2.5, 3, 1.5, 2.5, 3})), 0);
}

TEST(Warp, IsExactOnPlanesOfAnySize) {
  on_each_isa([] {
    for (const Shape& shape : {Shape{1, 1, 1}, Shape{23, 31, 1}, Shape{17, 19, 3}, Shape{2, 300, 7}}) {
      const auto plane = [](double y, double x, Index channel) { return 3 * y - x + static_cast<double>(channel); };
      const Tensor<float> places = Warp{{1.1F, 0.3F, -0.2F, 0.9F}, {0.4F, -1.7F}}.places(shape);
      Tensor<double> image{shape};
      Tensor<double> expected{shape};
      for (Index k = 0; k < shape.size(); ++k) {
        const auto [pixel, channel] = std::div(k, shape.channels());
        const auto [y, x] = std::div(pixel, shape.width());
        image[k] = plane(static_cast<double>(y), static_cast<double>(x), channel);
        expected[k] =
            plane(std::clamp<double>(places[2 * pixel], 0, static_cast<double>(shape.height() - 1)),
                  std::clamp<double>(places[2 * pixel + 1], 0, static_cast<double>(shape.width() - 1)), channel);
      }
      Tensor<double> actual{shape};
      backend::warp<double>(shape, image.values(), places.values(), actual.values());
      EXPECT_LT(error(actual, expected), tolerance<double>) << shape;
    }
  });
}

TEST(Augment, AddsCopiesThatKeepTheirLabelAndShareAGroup) {
  const Dataset data = stripes(2);
  const Dataset more = Augment{.copies = 2, .flip = true}.fit(data, {});
  EXPECT_THAT(more.labels, ElementsAre(0, 1, 0, 1, 0, 1));
  EXPECT_THAT(more.groups, ElementsAre(0, 1, 0, 1, 0, 1));
  const Tensor<float> images = more.samples.gather();
  EXPECT_EQ(error(more.samples.subset({4, 1}).gather(), data.samples.gather()), 0);
  for (Index x = 0; x < 12; ++x) EXPECT_EQ(images(2, x), images(0, 11 - x));
}

TEST(Augment, ACopyIsFixedByTheSeedAndNotByTheBatch) {
  const Augment augment{.copies = 3, .shift = 1, .rotation = 10, .stretch = 0.1, .elastic = 1};
  const auto copies = [&](std::uint64_t seed) { return augment.fit(stripes(50), {.seed = seed}).samples; };
  const Tensor<float> all = copies(1).gather();
  const auto one = Tensor<float>::from(all.view().row_range(177, 1));
  EXPECT_EQ(error(copies(1).subset({177}).gather(), one), 0);
  EXPECT_GT(error(copies(2).subset({177}).gather(), one), 0.05);
  EXPECT_GT(error(copies(1).subset({127}).gather(), one), 0.05);
  EXPECT_EQ(error(applied(augment, ramp), ramp), 0);
}

TEST(Average, IsTheMeanOverItsViews) {
  EXPECT_EQ(error(applied(Average{.flip = true}, ramp), tensor<double>({6}, {2, 2, 2, 5, 5, 5})), 0);
  EXPECT_LT(error(applied(Average{.shift = 9}, ramp), tensor<double>({6}, {3, 3.2, 3.4, 3.6, 3.8, 4})), 1e-15);
  Average in_prediction{.flip = true, .in_training = false};
  EXPECT_EQ(error(in_prediction.fit({ramp}, {}).samples.gather(), ramp), 0);
}

}  // namespace
}  // namespace celm::test
