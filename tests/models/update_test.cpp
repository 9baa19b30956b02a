#include <celm/celm.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/images.hpp"

namespace celm::test {
namespace {

/// The samples whose place is in [first, end) and whose label is below `classes`.
Dataset some_of(const Dataset& data, Index first, Index end, Index classes = 1000) {
  std::vector<Index> chosen;
  for (Index i = first; i < end; ++i) {
    if (data.labels[i] < classes) chosen.push_back(i);
  }
  Dataset part = data.subset(chosen);
  part.classes.resize(std::min(classes, std::ssize(part.classes)));
  return part;
}

Classifier reloaded(const Classifier& model) {
  const Folder folder;
  model.save(folder / "m.celm");
  return Classifier::load(folder / "m.celm");
}

TEST(Update, WithFixedLayersEqualsOneFitThroughFilesAndNewClasses) {
  Dataset data = stripes(400);
  Random random{1};
  for (Index i = 0; i < data.size(); ++i) data.weights.push_back(random.uniform(0.5, 2));
  const ElmLrf layers{.filters = 3, .stride = 2};
  for (const Index start : {30, 200}) {  // fewer and more samples than features
    for (const bool intercept : {true, false}) {
      const FitOptions options{.lambda = 0.5, .intercept = intercept, .precision = Precision::float64, .seed = 4};
      const std::array parts{some_of(data, 0, start, 2), some_of(data, start, 399), some_of(data, 399, 400)};
      Classifier whole{layers};
      whole.fit(concatenate(concatenate(parts[0], parts[1]), parts[2]), options);
      Classifier model{layers};
      model.partial_fit(parts[0], options);
      for (const Dataset& part : {parts[1], parts[2]}) (model = reloaded(model)).partial_fit(part);
      EXPECT_EQ(model.classes(), data.classes);
      EXPECT_LT(error(model.scores<double>(data.samples), whole.scores<double>(data.samples)), 1e-8);
      EXPECT_FALSE(model.model().state->kept);
    }
  }
}

TEST(Update, LearnedLayersGrowFromTwoClassesToAll) {
  const Dataset data = patterns(100, 20, 1, 0.4);
  const Auto architecture{.filters = 4};
  std::vector<Index> order = first_indices(100);  // as the updates bring them: another would act as another seed
  const auto rest = std::ranges::stable_partition(order, [&](Index i) { return data.labels[i] < 2; });
  Classifier fresh{architecture};
  fresh.fit(data.subset(order));
  Classifier model{architecture};
  model.partial_fit(some_of(data, 0, 100, 2));
  (model = reloaded(model)).partial_fit(data.subset({std::from_range, rest}));
  const Dataset test = patterns(600, 20, 2, 0.4);
  EXPECT_GT(evaluate(fresh, test).accuracy(), 0.8);
  EXPECT_LT(error(model.scores(test.samples), fresh.scores(test.samples)), 1e-4);
}

TEST(Update, LearnedLayersAreKeptUntilTheDataHasGrownByAQuarter) {
  const Dataset data = stripes(300);
  Classifier model{Fast{.landmarks = 50}};
  model.partial_fit(some_of(data, 0, 200), {.lambda = 0.1});
  Classifier frozen{Sequential{}};
  const Dataset features = some_of(data, 0, 240).through(model.model().layers);
  frozen.fit(features, {.lambda = 0.1});
  EXPECT_THAT(join(model.partial_fit(some_of(data, 200, 240)).notes), says("kept the layers"));
  EXPECT_LT(error(model.scores(some_of(data, 0, 240).samples), frozen.scores(features.samples)), 1e-4);
  EXPECT_THAT(join(model.partial_fit(some_of(data, 240, 300)).notes), says("240 kept samples"));
}

TEST(Update, NeedsAStateAndAFailureChangesNothing) {
  const Dataset data = stripes(30);
  Classifier model{Fast{}};
  model.partial_fit(data);
  EXPECT_THAT(failure([&] { model.partial_fit(stripes(3, {5, 5, 1})); }), says("12x12x1"));
  EXPECT_EQ(failure([&] {
              model.partial_fit(data, {.progress = [](std::string_view, double) { throw Error("stop"); }});
            }),
            "stop");
  EXPECT_EQ(model.model().state->samples, 30);
  model.forget_state();
  EXPECT_THAT(failure([&] { reloaded(model).partial_fit(data); }), says("no training state"));
}

TEST(PackedSamples, TakeTheNarrowestTypeThatIsExact) {
  const std::array<double, 4> values{7.0 / 255, 7.0 / 65535, 2.5, 0.11};
  for (std::size_t type = 0; type < values.size(); ++type) {
    const Tensor<double> samples = tensor<double>({2, 1}, {1, values.at(type)});
    const PackedSamples packed = PackedSamples::of(samples, {});
    EXPECT_EQ(packed.values().index(), type);
    EXPECT_EQ(error(packed.source().gather<double>(), samples), 0);
  }
}

TEST(Update, MergingAndRemovingEqualOneFit) {
  const Dataset first = stripes(150, {12, 12, 1}, 1, 2);
  Dataset second = stripes(120, {12, 12, 1}, 2);
  second.classes = {"1", "new", "0"};
  const FitOptions exact{.lambda = 0.5, .precision = Precision::float64, .keeps_state = true};
  // The first keeps its equations, and the second its samples.
  for (const Architecture& architecture : std::vector<Architecture>{ElmLrf{.filters = 3, .stride = 2}, Elm{40}}) {
    const auto fitted = [&](const Dataset& data) {
      Classifier model{architecture};
      model.fit(data, exact);
      return model;
    };
    const Dataset both = concatenate(first, second);
    Classifier model = fitted(first);
    EXPECT_EQ(model.merge(fitted(second)).samples, 270);
    EXPECT_EQ(model.classes(), both.classes);
    EXPECT_LT(error(model.scores<double>(both.samples), fitted(both).scores<double>(both.samples)), 1e-8);

    const std::vector<Index> rows = first_indices(270);
    EXPECT_EQ(model.remove(both.subset({rows.begin(), rows.begin() + 100})).samples, 170);
    EXPECT_LT(error(model.scores<double>(both.samples),
                    fitted(both.subset({rows.begin() + 100, rows.end()})).scores<double>(both.samples)),
              1e-8);
  }
}

TEST(Update, MergingAndRemovingNameWhatCannotBeDone) {
  const Dataset data = stripes(150);
  Classifier model{ElmLrf{.filters = 3, .stride = 2}};
  Classifier other = model;
  model.partial_fit(data, {.precision = Precision::float32});
  other.partial_fit(data, {.precision = Precision::float32, .seed = 1});
  EXPECT_THAT(failure([&] { model.merge(other); }), says("same layers"));
  EXPECT_THAT(failure([&] { model.remove(data.subset({0})); }), says("float64"));
  Classifier random{StochasticPool{}};
  random.partial_fit(data, {.precision = Precision::float64});
  EXPECT_THAT(failure([&] { random.remove(data.subset({0})); }), says("random variants"));
  Classifier learned{Elm{20}};
  learned.partial_fit(data);
  EXPECT_THAT(failure([&] { learned.remove(stripes(3, {12, 12, 1}, 9)); }), says("sample 0 is not among"));
}

TEST(Update, ARegressorGoesOnAfterSaving) {
  const Folder folder;
  Random random{1};
  const Dataset all = Dataset::with_targets(normal({40, 3}, random), normal({40, 2}, random));
  const std::vector<Index> rows = first_indices(40);
  Regressor model{Elm{50}};
  Regressor whole = model;
  model.partial_fit(all.subset({rows.begin(), rows.begin() + 15}), {.lambda = 0.1});
  model.save(folder / "m.celm");
  model = Regressor::load(folder / "m.celm");
  model.partial_fit(all.subset({rows.begin() + 15, rows.end()}));
  whole.fit(all, {.lambda = 0.1});
  EXPECT_LT(error(model.predict(all.samples), whole.predict(all.samples)), 1e-10);
}

}  // namespace
}  // namespace celm::test
