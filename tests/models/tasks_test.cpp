#include <celm/celm.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/images.hpp"

namespace celm::test {
namespace {

Dataset sinc(Index count, std::uint64_t seed) {
  Random random{seed};
  Tensor<double> x(count, 1);
  for (double& value : x.values()) value = random.uniform(-10, 10);
  Tensor<double> y = x;
  map(y) = map(x).sin() / map(x);
  return Dataset::with_targets(x, y);
}

/// Two rings around one centre, in columns of very different units.
Dataset rings(Index count, std::uint64_t seed) {
  Random random{seed};
  Tensor<double> points(count, 2);
  std::vector<Index> labels;
  for (Index i = 0; i < count; ++i) {
    labels.push_back(i % 2);
    const double radius = static_cast<double>(1 + 2 * labels.back()) + 0.1 * random.normal();
    const double angle = random.uniform(0, 2 * std::numbers::pi);
    points(i, 0) = 5000 + 1000 * radius * std::cos(angle);
    points(i, 1) = 0.01 * radius * std::sin(angle);
  }
  return Dataset::labelled(std::move(points), labels);
}

TEST(Regressor, FitsSincToFourDigitsByDefault) {
  for (const Index count : {200, 1100}) {
    Regressor model;
    model.fit(sinc(count, 1));
    EXPECT_LT(evaluate(model, sinc(500, 2)).rmse, 1e-4) << count;
  }
}

TEST(Regressor, ReadsSeveralNumbersOffImagesAndKeepsItsTask) {
  const auto blobs = [](Index count, std::uint64_t seed) {
    Random random{seed};
    Tensor<float> images{Shape{count, 16, 16, 1}};
    Tensor<double> places(count, 2);
    for (Index i = 0; i < count; ++i) {
      const std::array place{random.uniform(4, 12), random.uniform(4, 12)};
      for (Index k = 0; k < 256; ++k) {
        const auto [y, x] = std::div(k, Index{16});
        images(i, k) = static_cast<float>(std::exp(
            -(std::pow(static_cast<double>(y) - place[0], 2) + std::pow(static_cast<double>(x) - place[1], 2)) /
            8));
      }
      places(i, 0) = place[0];
      places(i, 1) = 1e6 * place[1];
    }
    return Dataset::with_targets(std::move(images), std::move(places), {"row", "column"});
  };
  const Folder folder;
  Regressor model{Auto{.filters = 4}};
  model.fit(blobs(150, 1));
  model.save(folder / "m.celm");
  const RegressionErrors errors = evaluate(Regressor::load(folder / "m.celm"), blobs(50, 2));
  for (const auto& output : errors.outputs) EXPECT_GT(output.r2, 0.99) << output.name;
  EXPECT_THAT(failure([&] { Classifier::load(folder / "m.celm"); }), says("is for regression"));
  EXPECT_THAT(failure([&] { model.fit(stripes(9)); }), says("needs numbers"));
  EXPECT_THAT(failure([&] { Classifier{}.fit(sinc(9, 1)); }), says("one class each"));
}

TEST(Regressor, ErrorsFollowTheirFormulas) {
  const Dataset truth = Dataset::with_targets(Tensor<float>(2, 1), tensor<double>({2, 2}, {1, 5, 5, 5}));
  const RegressionErrors errors = RegressionErrors::of(truth.classes, tensor<double>({2, 2}, {2, 5, 5, 8}), truth);
  EXPECT_DOUBLE_EQ(errors.rmse, std::sqrt(2.5));
  EXPECT_DOUBLE_EQ(errors.mae, 1);
  EXPECT_EQ(errors.outputs[0].r2, 0.875);
  EXPECT_FALSE(errors.outputs[1].r2);
}

TEST(MultiLabel, FindsEachTagAndCountsByName) {
  const auto quadrants = [](Index count, std::uint64_t seed) {
    Random random{seed};
    const Tensor<double> points = normal({count, 2}, random);
    std::vector<std::vector<std::string>> tags(count);
    for (Index i = 0; i < count; ++i) {
      if (points(i, 0) > 0) tags[i].emplace_back("right");
      if (points(i, 1) > 0) tags[i].emplace_back("high");
    }
    return Dataset::tagged(points, tags);
  };
  MultiLabelClassifier model;
  model.fit(quadrants(300, 1));
  EXPECT_GT(evaluate(model, quadrants(200, 2)).micro_f1(), 0.95);
  const Source corners = tensor<double>({3, 2}, {1, 1, -1, -1, 1, -1});
  EXPECT_EQ(model.predict(corners), (std::vector<std::vector<std::string>>{{"high", "right"}, {}, {"right"}}));
  const TagCounts counts = evaluate(model, Dataset::tagged(corners, {{"right"}, {"new"}, {"right"}}));
  EXPECT_DOUBLE_EQ(counts.exact_match, 1.0 / 3);
  EXPECT_DOUBLE_EQ(counts.micro_f1(), 2.0 / 3);
  EXPECT_DOUBLE_EQ(counts.macro_f1(), 1.0 / 3);
  EXPECT_THAT(failure([&] { model.fit(sinc(9, 1)); }), says("takes 0 and 1"));
}

TEST(Tables, EveryKindOfNodeAndKernelLearnsRings) {
  std::vector<Architecture> models{Auto{}, Elm{.hidden = 60, .direct = true}, KernelElm{.landmarks = 30},
                                   KernelElm{{.rbf = 0, .polynomial = 1}},
                                   KernelElm{{.rbf = 0, .intersection = 1}}};
  for (const Nodes nodes : {Nodes::constrained, Nodes::rbf, Nodes::fourier, Nodes::polynomial, Nodes::complex})
    models.emplace_back(Elm{.hidden = 60, .nodes = nodes});
  for (const Activation activation :
       {Activation::tanh, Activation::sine, Activation::relu, Activation::step, Activation::wavelet})
    models.emplace_back(Elm{100, activation});
  const Folder folder;
  for (const Architecture& architecture : models) {
    Classifier model{architecture};
    model.fit(rings(200, 1));
    model.save(folder / "m.celm");
    EXPECT_GT(evaluate(Classifier::load(folder / "m.celm"), rings(200, 2)).accuracy(), 0.98)
        << architecture_json(model.model().layers);
  }
}

TEST(SemiSupervised, TwoLabelsSpreadAlongTheRings) {
  const Dataset all = rings(400, 1);
  const Dataset two = all.subset({0, 1});
  Classifier model{Elm{200}};
  model.fit(with_unlabelled(two, all.samples), {.lambda = 1e-6});
  EXPECT_LT(evaluate(model, rings(200, 2)).accuracy(), 0.8);
  model.fit(with_unlabelled(two, all.samples), {.lambda = 1e-6, .tuning = {.manifold = 10}});
  EXPECT_GT(evaluate(model, rings(200, 2)).accuracy(), 0.98);
}

TEST(Clustering, PartsRingsAndPlacesNewSamples) {
  const Dataset unseen = rings(200, 2);
  const double agreement = evaluate(cluster(rings(400, 1).samples, {.clusters = 2}, Elm{200}), unseen).accuracy();
  EXPECT_GT(std::max(agreement, 1 - agreement), 0.98);

  const Dataset four = patterns(120, 4, 1, 0.1, 8);
  const std::vector<Index> found = cluster(four.samples, {.clusters = 4}, Elm{100}).predict(four.samples);
  EXPECT_EQ(number_alike(found), number_alike(four.labels));
}

}  // namespace
}  // namespace celm::test
