#include <celm/celm.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/images.hpp"

namespace celm::test {
namespace {

TEST(Shrinking, PrunedLayersAreSmallerAndGiveTheSameScores) {
  const Dataset data = stripes(300);
  for (const Architecture& architecture : std::vector<Architecture>{ElmLrf{.filters = 8, .stride = 2}, Elm{200},
                                                                    Fast{.landmarks = 100}, KernelElm{}}) {
    SCOPED_TRACE(architecture.record().type);
    Classifier whole{architecture};
    Classifier pruned{architecture};
    const FitReport before =
        whole.fit(data, {.solver = Solver::op_elm, .keeps_state = true, .tuning = {.prune = 0.5}});
    const FitReport after = pruned.fit(data, {.solver = Solver::op_elm, .tuning = {.prune = 0.5}});
    EXPECT_EQ(2 * after.features, before.features);
    EXPECT_LT(pruned.model().bytes(), whole.model().bytes());
    EXPECT_LT(error(pruned.scores(data.samples), whole.scores(data.samples)), 1e-3);
    EXPECT_GT(evaluate(pruned, stripes(90, {12, 12, 1}, 2)).accuracy(), 0.97);
  }
}

TEST(Shrinking, FoldingNystromsMixingKeepsTheScores) {
  const Dataset data = stripes(300);
  Classifier whole{KernelElm{.landmarks = 150}};
  Classifier folded = whole;
  whole.fit(data, {.keeps_state = true});
  folded.fit(data);
  EXPECT_LT(folded.model().bytes(), whole.model().bytes() - Index{150} * 150 * 4 + 100);
  EXPECT_LT(error(folded.scores(data.samples), whole.scores(data.samples)), 1e-3);
}

TEST(Shrinking, QuantisingTwiceChangesNothing) {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    Random random{seed};
    Tensor<float> matrix = normal<float>({3, between(2, 40, random)}, random);
    map(matrix) *= std::pow(10.0F, static_cast<float>(random.uniform(-9, 9)));
    map(matrix).row(1) = 0;
    EXPECT_FALSE(is_quantised(matrix));
    EXPECT_TRUE(is_quantised(quantised(matrix)));
    EXPECT_LT(error(quantised(matrix), matrix), 0.51 / 63);
  }
}

TEST(Shrinking, AQuantisedModelTakesAThirdOfTheBytesAndLoadsExactly) {
  const Folder folder;
  const Dataset data = stripes(400);
  Classifier plain{Elm{300}};
  Classifier small = plain;
  plain.fit(data);
  small.fit(data, {.quantises = true});
  small.save(folder / "m.celm");
  EXPECT_TRUE(small.model().head.rounded);
  EXPECT_LT(3 * fs::file_size(folder / "m.celm"), plain.model().bytes());
  EXPECT_EQ(error(Classifier::load(folder / "m.celm").scores(data.samples), small.scores(data.samples)), 0);
  EXPECT_LT(error(small.scores(data.samples), plain.scores(data.samples)), 0.1);
}

TEST(Shrinking, AHeadThatCannotBearEightBitsKeepsItsFloats) {
  Random random{1};
  Tensor<double> rows = normal({200, 20}, random);
  std::vector<Index> labels;
  for (Index i = 0; i < 200; ++i) {  // the class lies in a tiny difference between two large columns
    labels.push_back(i % 2);
    rows(i, 1) = rows(i, 0) + 1e-3 * static_cast<double>(i % 2);
  }
  const Dataset data = Dataset::labelled(rows, labels);
  on_each_isa([&] {  // also where there are no integer kernels, as the model may move to a CPU that has them
    Classifier model{Sequential{}};
    const FitReport report = model.fit(data, {.lambda = 1e-9, .quantises = true});
    EXPECT_EQ(evaluate(model, data).accuracy(), 1);
    EXPECT_THAT(join(report.notes), says("stay floats"));
  });
}

}  // namespace
}  // namespace celm::test
