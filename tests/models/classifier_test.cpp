#include <thread>

#include <Eigen/Cholesky>

#include <celm/celm.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/images.hpp"

namespace celm::test {
namespace {

const ElmLrf small_lrf{.filters = 6, .stride = 2};

TEST(Classifier, LayersLearnWhatPixelsAloneCannot) {
  const auto accuracy = [&](const Architecture& architecture) {
    Classifier model{architecture};
    model.fit(stripes(600, {14, 13, 2}));
    return evaluate(model, stripes(300, {14, 13, 2}, 2)).accuracy();
  };
  EXPECT_LT(accuracy(Sequential{}), 0.5);
  EXPECT_GT(accuracy(small_lrf), 0.97);
}

/// ELM-LRF's features as the paper writes them, ordered by row, column and filter.
Eigen::MatrixXd published_features(const Tensor<double>& images, const Tensor<double>& filters, Index radius) {
  const Index side = images.shape()[1];
  const Index size = filters.shape()[1];
  const Index count = filters.rows();
  const Index maps = side - size + 1;
  const auto convolved = [&](Index n, Index i, Index j, Index k) {
    double sum = 0;
    for (Index m = 0; m < size * size; ++m) sum += images(n, (i + m / size) * side + j + m % size) * filters(k, m);
    return sum;
  };
  Eigen::MatrixXd features(images.rows(), maps * maps * count);
  for (Index n = 0; n < features.rows(); ++n) {
    for (Index f = 0; f < features.cols(); ++f) {
      const auto [p, q] = std::div(f / count, maps);
      double squares = 1e-4;
      for (Index i = std::max<Index>(p - radius, 0); i <= std::min(p + radius, maps - 1); ++i) {
        for (Index j = std::max<Index>(q - radius, 0); j <= std::min(q + radius, maps - 1); ++j) {
          squares += std::pow(convolved(n, i, j, f % count), 2);
        }
      }
      features(n, f) = std::sqrt(squares);
    }
  }
  return features;
}

TEST(Classifier, Float64ElmLrfHasThePublishedWeights) {
  Random random{1};
  const Tensor<double> filters = normal({3, 4, 4, 1}, random);
  for (const Index count : {60, 200}) {  // fewer and more than the 108 features
    const Dataset data = stripes(count, {9, 9, 1});
    const Eigen::MatrixXd h = published_features(data.samples.gather<double>(), filters, 2);
    Eigen::MatrixXd targets = Eigen::MatrixXd::Zero(count, 3);
    for (Index i = 0; i < count; ++i) targets(i, data.labels[i]) = 1;
    const Eigen::MatrixXd beta =
        (h.transpose() * h + 0.1 * Eigen::MatrixXd::Identity(108, 108)).llt().solve(h.transpose() * targets);

    Classifier model{Sequential{Convolution{GivenFilters{filters}}, SqrtPool{.radius = 2}}};
    model.fit(data, {.lambda = 0.1, .intercept = false, .precision = Precision::float64});
    EXPECT_LT(error(model.model().head.weights.as<double>(),
                    Tensor<double>::from(MatrixView<const double>{beta.data(), 3, 108})),
              1e-8);
  }
}

TEST(Classifier, ScoresDoNotDependOnThreadsOrOnTheBatch) {
  const Dataset data = stripes(2500);
  for (const Precision precision : {Precision::int8, Precision::float64}) {
    Classifier one{small_lrf};
    Classifier three{small_lrf};
    one.fit(data, {.precision = precision, .threads = 1});
    three.fit(data, {.precision = precision, .threads = 3});
    const Tensor<float> scores = one.scores(data.samples);
    EXPECT_EQ(error(three.scores(data.samples), scores), 0);
  }
}

TEST(Classifier, ManyThreadsPredictAtOnceWithAModelThatIsJustLoaded) {
  const Dataset data = stripes(200);
  const Folder folder;
  for (const Architecture& architecture :
       {Architecture{small_lrf}, Architecture{Auto{.filters = 4}}, Architecture{KernelElm{}}}) {
    Classifier fitted{architecture};
    fitted.fit(data);
    fitted.save(folder / "model.celm");
    const Tensor<float> scores = fitted.scores(data.samples);
    const auto loaded = Classifier::load(folder / "model.celm");

    std::vector<std::jthread> users;
    for (Index i = 0; i < 16; ++i) {
      users.emplace_back([&, rows = i % 2 == 0 ? std::vector{i} : first_indices(10 * i)] {
        EXPECT_EQ(error(loaded.scores(data.samples.subset(rows)), scores.pick(rows)), 0);
      });
    }
  }
}

TEST(Classifier, ProbabilitiesSumToOneAndAgreeWithPredictions) {
  const Dataset data = stripes(100, {12, 12, 1}, 1, 2);
  Classifier model{small_lrf};
  model.fit(data);
  const Tensor<double> probabilities = model.probabilities<double>(data.samples);
  const std::vector<Index> predictions = model.predict(data.samples);
  EXPECT_LT((map(probabilities).rowwise().sum() - 1).abs().maxCoeff(), 1e-12);
  for (Index i = 0; i < data.size(); ++i) EXPECT_EQ(best_of(probabilities.view().row(i)), predictions[i]);
  EXPECT_EQ(model.transform(data.samples).shape(), (Shape{100, 5, 5, 6}));
}

TEST(Classifier, AFailedOrCancelledFitLeavesTheOldModel) {
  const Dataset data = stripes(60);
  Classifier model{small_lrf};
  EXPECT_THAT(failure([&] { model.predict(data.samples); }), says("not been fitted"));
  model.fit(data);
  EXPECT_THAT(failure([&] { model.fit(stripes(9, {12, 12, 1}, 1, 1)); }), says("at least two classes"));
  EXPECT_THAT(failure([&] { model.fit(stripes(9, {3, 3, 1})); }), says("does not fit"));
  EXPECT_EQ(
      failure([&] { model.fit(stripes(9), {.progress = [](std::string_view, double) { throw Error("stop"); }}); }),
      "stop");
  EXPECT_EQ(model.predict(data.samples), data.labels);
  EXPECT_THAT(failure([&] { model.predict(stripes(1, {12, 12, 3}).samples); }), says("12x12x1", "12x12x3"));
}

}  // namespace
}  // namespace celm::test
