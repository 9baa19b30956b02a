#include <csignal>

#include <sys/resource.h>

#include <celm/celm.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/images.hpp"

namespace celm::test {
namespace {

Layer every_layer() {
  const Filters filters = RandomFilters{2, 3} + GaborFilters{2, 3} + PcaFilters{2, 3, 500} + PatchFilters{2, 3} +
                          AutoencoderFilters{2, 3, 500} + GivenFilters{tensor<double>({1, 1, 1, 1}, {1})};
  const Sequential edges{Gradient{}, Convolution{DirectionFilters{4}}, Rectify{}, SmoothPool{3, 2}, Power{}};
  const Convolution whitened{.filters = KMeansFilters{.count = 4, .size = 3, .patches = 500} +
                                        WhiteningFilters{.count = 2, .patches = 500},
                             .standardized = true,
                             .rounded = true};
  return Sequential{
      Resize{10, 10}, Augment{.flip = true}, Standardize{},
      Parallel{Sequential{Convolution{filters}, Activate{}, Parallel{MaxPool{}, MeanPool{}, SqrtPool{1, 2}}},
               Average{.layers = edges, .flip = true},
               Sequential{LocalContrast{}, whitened, Normalize{.per_pixel = true}, SmoothRmsPool{3, 2}}},
      Parallel{RandomDense{20}, Autoencoder{10}, Sequential{Project{8}, Landmarks{.count = 12, .nystrom = true}}}};
}

Classifier tiny_classifier() {
  Classifier model{ElmLrf{.filters = 2, .stride = 5}};
  model.fit(stripes(30));
  return model;
}

TEST(ModelFile, ALoadedModelGivesTheSameProbabilities) {
  const Folder folder;
  Dataset data = stripes(90);
  data.classes = {"a, \"b\"", "käse 猫", "=1+1"};
  for (const Precision precision : {Precision::automatic, Precision::float64}) {
    Classifier model{every_layer()};
    model.fit(data, {.precision = precision});
    model.save(folder / "m.celm");
    const Classifier loaded = Classifier::load(folder / "m.celm");
    EXPECT_EQ(loaded.classes(), data.classes);
    EXPECT_EQ(error(loaded.probabilities<double>(data.samples), model.probabilities<double>(data.samples)), 0);
  }
}

TEST(ModelFile, AnyTruncationOrFlippedBitIsRefused) {
  const Folder folder;
  tiny_classifier().save(folder / "m.celm");
  const std::string whole = folder.read("m.celm");
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string flipped = whole;
    flipped[at] = static_cast<char>(flipped[at] ^ 1 << at % 8);
    for (const std::string& bytes : {flipped, whole.substr(0, at)}) {
      EXPECT_THAT(failure([&] { Classifier::load(folder.write("bad.celm", bytes)); }), says("bad.celm: ")) << at;
    }
  }
}

TEST(ModelFile, ANewerVersionOrMismatchedWeightsAreExplained) {
  const Folder folder;
  TrainedModel model = tiny_classifier().model();
  model.save(folder / "m.celm");
  std::string bytes = folder.read("m.celm");
  bytes.replace(bytes.find(R"("version":"2")"), 13, R"("version":"9")");
  EXPECT_THAT(failure([&] { Classifier::load(folder.write("m.celm", bytes)); }), says("version 9", "newer celm"));

  model.input = {12, 12, 3};
  model.save(folder / "m.celm");
  EXPECT_THAT(failure([&] { Classifier::load(folder / "m.celm"); }), says("m.celm", "2x4x4x1", "2x4x4x3"));
}

TEST(ModelFile, AFullDiskLeavesTheOldFileAndNoOther) {
  const Folder folder;
  const Classifier model = tiny_classifier();
  folder.write("m.celm", "old");
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{100, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string message = failure([&] { model.save(folder / "m.celm"); });
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(message, says("m.celm: cannot be written"));
  EXPECT_EQ(folder.read("m.celm"), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator{folder.path()}, {}), 1);
}

struct Negate {
  static constexpr std::string_view name = "negate";
  static Shape output_shape(const Shape& input) { return input; }
  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    map(out.values()) = -map(in.values());
  }
};

TEST(ModelFile, AUsersLayerLoadsOnceItIsEnrolled) {
  const Folder folder;
  const Dataset data = stripes(30);
  Classifier model{Negate{}};
  model.fit(data);
  model.save(folder / "m.celm");
  EXPECT_THAT(failure([&] { Classifier::load(folder / "m.celm"); }), says("no layer called 'negate'"));
  Registry registry = builtin_registry();
  Layer::enrol<Negate>(registry);
  EXPECT_EQ(error(Classifier::load(folder / "m.celm", registry).scores(data.samples), model.scores(data.samples)),
            0);
}

TEST(ArchitectureFile, HoldsEveryOptionAndNamesMistakes) {
  const Folder folder;
  const std::string json =
      architecture_json(Sequential{Convolution{GaborFilters{5} + PcaFilters{}, 2}, SqrtPool{7}});
  for (const std::string& saved : {json, "\xEF\xBB\xBF// mine\r\n" + json}) {
    EXPECT_EQ(architecture_json(read_architecture(folder.write("a.json", saved))), json);
  }
  EXPECT_THAT(
      architecture_json(read_architecture(folder.write("a.json", R"({"type": "sqrt-pool", "radius": 16.0})"))),
      says(R"("radius": 16,)"));
  for (const auto& [text, cause] :
       {std::pair<std::string, std::string>{R"({"type": "sqrt-pool", "raduis": 2})", "did you mean 'radius'"},
        {R"({"type": "sqrt-pool", "radius": 2.5})", "whole"},
        {R"({"radius": 2})", "type"},
        {"{", "not valid"},
        {std::string(9999, '['), "nests"}}) {
    const fs::path path = folder.write("a.json", text);
    EXPECT_THAT(failure([&] { read_architecture(path); }), says("a.json", cause));
  }
}

TEST(ModelFile, FormatOneStillOpensAndGivesItsScores) {
  const Classifier model = Classifier::load(CELM_FIXTURES "/format-1.celm");
  const auto saved = tensor<double>({2, 3}, {1.0078, -0.121145, 0.113344, -0.00846095, 0.539948, 0.468513});
  EXPECT_LT(error(model.scores(stripes(2, {12, 12, 1}, 7).samples), saved), 1e-3);
}

TEST(ModelFile, FormatTwoStillOpensWithItsTrainingState) {
  Classifier model = Classifier::load(CELM_FIXTURES "/format-2.celm");
  const Dataset more = Dataset::named(tensor<double>({2, 2}, {0.5, 1, 4.5, 1}), {"a", "b"});
  EXPECT_EQ(model.model().top_scores.size(), 20);
  EXPECT_THAT(join(model.partial_fit(more).notes), says("added 2 samples"));
  EXPECT_EQ(model.predict(more.samples), more.labels);
  const Dataset other = Dataset::named(tensor<double>({2, 2}, {2, 9, 2, 8}), {"c", "c"});
  EXPECT_EQ(model.partial_fit(other).samples, 24);
  EXPECT_THAT(model.predict(concatenate(more, other).samples), testing::ElementsAre(0, 1, 2, 2));
}

TEST(ModelFile, LoadsFromMemory) {
  const Folder folder;
  const Classifier model = tiny_classifier();
  model.save(folder / "m.celm");
  const std::string bytes = folder.read("m.celm");
  const auto all = std::as_bytes(std::span{bytes});
  EXPECT_EQ(model.model().bytes(), std::ssize(all));
  EXPECT_EQ(error(Classifier::from_bytes(all).scores(stripes(5).samples), model.scores(stripes(5).samples)), 0);
  EXPECT_THAT(failure([&] { Classifier::from_bytes(all.first(all.size() - 1)); }), says("truncated"));
}

}  // namespace
}  // namespace celm::test
