#include <celm/celm.hpp>

#include "support/checks.hpp"
#include "support/images.hpp"

namespace celm::test {
namespace {

const Tensor<double> one_to_six = tensor<double>({1, 2, 3, 1}, {1, 2, 3, 4, 5, 6});

TEST(Layers, ConvolutionCorrelatesWithPaddingAndStride) {
  const GivenFilters filter{tensor<double>({1, 2, 2, 1}, {1000, 100, 10, 1})};
  const Dataset data{one_to_six};
  EXPECT_EQ(
      error(applied(Layer{Convolution{filter}}.fitted(data, {}), one_to_six), tensor<double>({2}, {1245, 2356})),
      0);
  EXPECT_EQ(error(applied(Layer{Convolution{filter, 2, 1}}.fitted(data, {}), one_to_six),
                  tensor<double>({4}, {1, 23, 400, 5600})),
            0);
}

TEST(Layers, PoolingFollowsItsFormula) {
  EXPECT_EQ(error(applied(MaxPool{2, 1}, one_to_six), tensor<double>({2}, {5, 6})), 0);
  EXPECT_EQ(error(applied(MeanPool{2, 2, 1}, one_to_six), tensor<double>({4}, {0.25, 1.25, 1, 2.75})), 0);
  EXPECT_LT(
      error(applied(SqrtPool{1, 2}, one_to_six), tensor<double>({2}, {std::sqrt(46.0001), std::sqrt(74.0001)})),
      1e-15);
}

TEST(Layers, SmoothPoolingWeighsByAHannWindow) {
  const Tensor<double> dot = tensor<double>({1, 1, 2, 1}, {16, 0});
  EXPECT_LT(error(applied(SmoothPool{3, 1, 1}, dot), tensor<double>({2}, {4, 2})), 1e-15);
  EXPECT_LT(error(applied(SmoothRmsPool{3, 2, 1}, dot), tensor<double>({1}, {std::sqrt(64.0001)})), 1e-15);
}

TEST(Layers, RectifyPowerAndNormalizeFollowTheirFormulas) {
  const Tensor<double> x = tensor<double>({1, 1, 2, 2}, {3, -4, 0, 9});
  EXPECT_EQ(error(applied(Rectify{1, true}, x), tensor<double>({8}, {2, 0, 0, 3, 0, 8, 0, 0})), 0);
  EXPECT_LT(error(applied(Power{}, x), tensor<double>({4}, {std::sqrt(3), -2, 0, 3})), 1e-15);
  EXPECT_LT(error(applied(Power{2}, x), tensor<double>({4}, {9, -16, 0, 81})), 1e-14);
  EXPECT_LT(error(applied(Normalize{.per_pixel = true}, x), tensor<double>({4}, {0.6, -0.8, 0, 1})), 1e-15);
  EXPECT_LT(error(applied(Normalize{294}, x), tensor<double>({4}, {0.15, -0.2, 0, 0.45})), 1e-15);
}

TEST(Layers, LocalContrastIgnoresBrightnessAndGain) {
  Tensor<double> images = stripes(3, {9, 11, 2}).samples.gather<double>();
  const LocalContrast layer{.radius = 3, .floor = 1e-6};
  const Tensor<double> expected = applied(layer, images);
  EXPECT_NEAR(map(expected).square().mean(), 1, 0.2);
  map(images).row(1) = 5 * map(images).row(1) + 2;
  EXPECT_LT(error(applied(layer, images), expected), 1e-8);
}

TEST(Layers, AnEdgeLightsOnlyTheMapOfItsDirection) {
  const Tensor<double> brighter_below = tensor<double>({1, 2, 1, 1}, {0, 2});
  const Layer net = Sequential{Gradient{}, Convolution{DirectionFilters{4, 0.25}}, Rectify{}};
  EXPECT_LT(error(applied(net.fitted({brighter_below}, {}), brighter_below),
                  tensor<double>({8}, {0, 1.5, 0, 0, 0, 1.5, 0, 0})),
            1e-7);
}

TEST(Layers, AStandardizedConvolutionHasCentredMapsOfUnitSize) {
  const Dataset data = stripes(200);
  const Layer layer = Convolution{.filters = RandomFilters{6, 3}, .standardized = true};
  const auto maps = data.samples.through(layer.fitted(data, {})).gather<double>().reshaped({20'000, 6});
  EXPECT_LT(map(maps).colwise().mean().abs().maxCoeff(), 0.1);
  EXPECT_NEAR(map(maps).square().mean(), 1, 0.1);
}

TEST(Layers, AFineCheckerboardShrinksToGrey) {
  Tensor<float> board{Shape{1, 96, 96, 1}};
  for (Index i = 0; i < board.size(); ++i) board[i] = static_cast<float>((i / 96 + i) % 2);
  EXPECT_LT((map(applied(Resize{32, 31}, board)) - 0.5F).abs().maxCoeff(), 0.02);
  EXPECT_EQ(error(applied(Resize{2, 3}, one_to_six), one_to_six), 0);
}

TEST(Layers, StandardizeGivesMeanZeroAndVarianceOne) {
  EXPECT_EQ(
      error(applied(Standardize{}, tensor<double>({2, 2}, {3, 7, 0.1, 0.1})), tensor<double>({4}, {-1, 1, 0, 0})),
      0);
}

TEST(Layers, ParallelJoinsMapsAsChannelsAndAllElseEndToEnd) {
  const Tensor<double> maps = applied(Parallel{MaxPool{2, 1}, MeanPool{2, 1}}, one_to_six);
  EXPECT_EQ(maps.shape(), (Shape{1, 1, 2, 2}));
  EXPECT_EQ(error(maps, tensor<double>({4}, {5, 3, 6, 4})), 0);
  EXPECT_EQ(error(applied(Parallel{MaxPool{2, 1}, MeanPool{2, 2}}, one_to_six), tensor<double>({3}, {5, 6, 3})), 0);
}

TEST(Layers, FusedSequencesEqualTheirLayersOneByOne) {
  const Dataset data = stripes(9, {19, 22, 2});
  const std::vector<Layer> choices{Convolution{RandomFilters{5, 3}, 1, 1},
                                   Activate{},
                                   Activate{Activation::tanh},
                                   SqrtPool{1, 1},
                                   MaxPool{2, 2, 1},
                                   MeanPool{2, 1, 1},
                                   Rectify{0.1, true},
                                   SmoothPool{3, 1, 1},
                                   Standardize{}};
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    Random random{seed};
    Sequential net;
    for (int i = 0; i < 5; ++i) net.layers.push_back(choices[random.below(std::ssize(choices))]);
    net.fit(data, {});
    Tensor<double> expected = data.samples.gather<double>();
    for (const Layer& layer : net.layers) expected = applied(layer, expected);
    EXPECT_LT(error(data.samples.through(net).gather<double>(), expected), 1e-13) << seed;
  }
}

TEST(Layers, ShapesAreCheckedBeforeAnyDataIsRead) {
  const Dataset unread{Source{10, {8, 8, 1}, [](Indices, auto) { ADD_FAILURE() << "data was read"; }}};
  const Layer net = Sequential{Convolution{PcaFilters{4, 5}}, MaxPool{}, Convolution{RandomFilters{4, 3}}};
  EXPECT_THAT(failure([&] { net.fitted(unread, {}); }), says("3x3 window does not fit its 2x2 input"));
  EXPECT_THAT(failure([&] { Layer{Sequential{RandomDense{}, SqrtPool{}}}.fitted(unread, {}); }),
              says("sqrt-pool needs images"));
  EXPECT_THAT(failure<UsageError>([] { return Layer{SqrtPool{.stride = 0}}; }), says("sqrt-pool: stride is 0"));
  EXPECT_THAT(failure([] { applied(RandomDense{}, one_to_six); }), says("fit it before use"));
}

TEST(Layers, RandomDenseIsScaledToItsInput) {
  Random random{1};
  Tensor<double> input = normal({500, 40}, random);
  map(input) = 1000 + 50 * map(input);
  Tensor<double> nodes = applied(Layer{RandomDense{200, Activation::identity, 2}}.fitted({input}, {}), input);
  const Eigen::ArrayXXd means = map(nodes).colwise().mean();
  EXPECT_LT(means.abs().maxCoeff(), 4.5);
  EXPECT_NEAR(std::sqrt(map(nodes).square().mean() - means.square().mean()), 2, 0.1);
}

TEST(Autoencoder, ReconstructsNewImagesBetterWithMoreNodes) {
  const Dataset fresh = stripes(100, {12, 12, 1}, 2);
  const Tensor<double> images = fresh.samples.gather<double>();
  const auto loss = [&](Index hidden) {
    Autoencoder coder{.hidden = hidden, .lambda = 1e-4};
    coder.fit(stripes(900));
    EXPECT_EQ(coder.encode(fresh.samples).shape(), (Shape{100, hidden}));
    return (map(coder.reconstruct<double>(fresh.samples)) - map(images)).square().mean();
  };
  const double variance = (map(images) - map(images).mean()).square().mean();
  EXPECT_LT(loss(60), 0.2 * variance);
  EXPECT_LT(loss(200), 0.01 * variance);
}

TEST(Autoencoder, ASquareOneIsARotation) {
  const Dataset data = stripes(200, {5, 5, 1});
  Autoencoder coder{.hidden = 25};
  coder.fit(data);
  const Tensor<double> code = coder.encode<double>(data.samples);
  const Tensor<double> images = data.samples.gather<double>();
  EXPECT_LT((map(code).square().rowwise().sum() - map(images).square().rowwise().sum()).abs().maxCoeff(), 1e-5);
}

}  // namespace
}  // namespace celm::test
