#include <celm/celm.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/images.hpp"

namespace celm::test {
namespace {

/// The model with its widest layers narrowed, and with those settings.
Architecture narrowed(const std::string& type, const std::vector<Setting>& settings = {}) {
  Record record = builtin_registry().restore<Architecture>({.type = type}).record();
  for (Setting& setting : record.settings) {
    if (const auto* number = std::get_if<Index>(&setting.value); number != nullptr && *number > 40)
      setting.value = std::clamp<Index>(*number / 8, 24, 200);
    if (setting.name == "bits") setting.value = Index{4};
    if (setting.name == "sweeps") setting.value = Index{1};
  }
  record.settings.append_range(settings);
  return builtin_registry().restore<Architecture>(record);
}

void check_round_trip(const Architecture& architecture) {
  const Folder folder;
  const Dataset test = stripes(30, {24, 25, 2}, 2);
  Classifier model{architecture};
  model.fit(stripes(150, {24, 25, 2}));
  model.save(folder / "m.celm");
  const Classifier loaded = Classifier::load(folder / "m.celm");
  const Tensor<float> scores = model.scores(test.samples);
  EXPECT_EQ(error(loaded.scores(test.samples), scores), 0);
  EXPECT_EQ(error(loaded.scores(test.samples.subset({7})), scores.pick(std::array{Index{7}})), 0);
  EXPECT_GT(evaluate(loaded, test).accuracy(), 0.7);
}

TEST(NamedModels, EachOneFitsSavesLoadsAndPredicts) {
  for (const std::string& type : builtin_registry().types<Architecture>()) {
    SCOPED_TRACE(type);
    if (type != Pretrained::name) check_round_trip(narrowed(type));  // that one needs a file
  }
}

TEST(NamedModels, SoDoTheirVariants) {
  using Variant = std::pair<std::string, std::vector<Setting>>;
  for (const auto& [type, settings] : {
           Variant{"ml-elm-lrf", {{"stages", Index{6}}, {"stochastic", true}}},
           Variant{"ml-elm-lrf", {{"stages", Index{4}}, {"links", "dense"}}},
           Variant{"ms-elm-lrf", {{"per_channel", true}, {"filters", Index{3}}}},
           Variant{"sift", {{"coding", "words"}, {"head", "linear"}}},
           Variant{"sift", {{"coding", "sparse"}, {"head", "elm"}}},
           Variant{"nin-elm", {{"solved", false}}},
           Variant{"ensemble", {{"members", "fast,elm-hlrf"}, {"seeds", Index{2}}, {"votes", true}}},
           Variant{"ensemble", {{"depths", true}}},
       }) {
    SCOPED_TRACE(type + ' ' + settings.front().name);
    check_round_trip(narrowed(type, settings));
  }
}

}  // namespace
}  // namespace celm::test
