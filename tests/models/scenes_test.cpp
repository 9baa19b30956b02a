#include <cstdlib>

#include <nlohmann/json.hpp>

#include <celm/celm.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/images.hpp"

namespace celm::test {
namespace {

/// A disc of upright stripes on level ones. Its sizes vary with the index.
Scenes striped_discs(Index count, std::uint64_t seed) {
  return {{"ground", "disc"}, count, [seed](Index index) {
            Random random{Random::derive(seed, index)};
            const Index height = between(40, 56, random);
            const Index width = between(40, 56, random);
            const std::array middle{random.uniform(14, 26), random.uniform(14, 26)};
            Scene scene{Tensor<float>{Shape{height, width, 1}}, Mask(height, width)};
            for (Index pixel = 0; pixel < scene.mask.size(); ++pixel) {
              const auto [y, x] = std::div(pixel, width);
              scene.mask[pixel] = static_cast<std::int16_t>(
                  std::hypot(static_cast<double>(y) - middle[0], static_cast<double>(x) - middle[1]) < 13);
              scene.image[pixel] = static_cast<float>(0.4 + 0.15 * std::sin(scene.mask[pixel] == 1 ? x : y) +
                                                      0.3 * scene.mask[pixel] + random.uniform(-0.1, 0.1));
            }
            return scene;
          }};
}

Scanner small(Scanner scanner) {
  scanner.cells = Head{.components = 24, .hidden = 200};
  scanner.rows = 1500;
  return scanner;
}

TEST(Segmentation, LabelsPicturesOfAnySizeAndSurvivesItsFile) {
  const Folder folder;
  for (const Index regions : {0, 60}) {
    Segmenter model{small(Scanner::for_photographs(regions))};
    model.fit(striped_discs(16, 1));
    model.save(folder / "m.celm");
    const Segmenter loaded = Segmenter::load(folder / "m.celm");
    EXPECT_GT(evaluate(loaded, striped_discs(4, 2)).mean_iou(), 0.85);
    const Scene scene = striped_discs(1, 3).at(0);
    EXPECT_EQ(error(loaded.scores(scene.image), model.scores(scene.image)), 0);
    EXPECT_EQ(loaded.segment(scene.image).shape(), scene.mask.shape());
  }
  EXPECT_THAT(failure([&] { Classifier::load(folder / "m.celm"); }), says("for segmentation"));
  EXPECT_THAT(failure([&] { Detector::load(folder / "m.celm"); }), says("not for detection"));
}

TEST(Segmentation, TheSolvedUpsamplingBeatsInterpolationAndThreadsChangeNothing) {
  Segmenter model{small(Scanner::for_photographs())};
  model.fit(striped_discs(16, 1), {.threads = 1});
  TrainedModel plain = model.model();
  plain.scan->finish = {};
  EXPECT_GT(evaluate(model, striped_discs(8, 2)).mean_iou(),
            evaluate(Segmenter{plain}, striped_discs(8, 2)).mean_iou());

  Segmenter again{small(Scanner::for_photographs())};
  again.fit(striped_discs(16, 1), {.threads = 2});
  const Tensor<float> image = striped_discs(1, 3).at(0).image;
  EXPECT_EQ(error(again.scores(image), model.scores(image)), 0);
}

TEST(Segmentation, UpsampleIsATransposedConvolution) {
  Random random{1};
  const Upsample layer{3, 3, normal({9, 9}, random)};
  Tensor<double> impulse{Shape{1, 3, 5, 2}};
  impulse[(1 * 5 + 2) * 2 + 1] = 1;
  Tensor<double> expected{Shape{9, 15, 2}};
  for (Index i = 0; i < 81; ++i) {
    const auto [y, x] = std::div(i, Index{9});
    expected(y, (x + 3) * 2 + 1) = layer.weights.as<double>()(y % 3 * 3 + x % 3, (2 - y / 3) * 3 + 2 - x / 3);
  }
  EXPECT_EQ(error(applied(layer, impulse), expected), 0);
}

/// Four fields, each with its own noisy spectrum, and an unlabelled first row.
Scene fields_scene() {
  Random random{1};
  const Tensor<float> spectra = normal<float>({4, 30}, random);
  Scene scene{normal<float>({40, 40, 30}, random), Mask(40, 40)};
  for (Index pixel = 0; pixel < 1600; ++pixel) {
    const Index field = pixel / 800 * 2 + pixel % 40 / 20;
    map(scene.image.values().subspan(30 * pixel, 30)) += 3000 + 0.4F * map(spectra.view().row(field));
    scene.mask[pixel] = pixel < 40 ? unlabelled : static_cast<std::int16_t>(field);
  }
  return scene;
}

TEST(Spectra, AFewLabelsClassifyTheSceneByMapsOrByWindows) {
  const Scene scene = fields_scene();
  const MaskSplit split = split_at_random(scene.mask, 0.1);
  for (const Scanner& scanner :
       {Scanner::for_spectra(30), Scanner{{.window = 5}, Sequential{MeanPool{5, 5}, ScaleColumns{}}}}) {
    Segmenter model{scanner};
    EXPECT_EQ(model.fit(Scenes::of({{scene.image, split.train}}, {"a", "b", "c", "d"})).samples, 156);
    EXPECT_GT(compare(model.segment(scene.image), split.test, 4).accuracy(), 0.93);
  }
}

TEST(Spectra, SplitsTakeTheirShareAndADisjointOneKeepsItsDistance) {
  const Mask mask = fields_scene().mask;
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const MaskSplit mixed = split_at_random(mask, 0.07, seed);
    EXPECT_EQ((map(mixed.train) == 0).count(), 27);
    EXPECT_EQ((map(mixed.train) == 3).count(), 28);
    EXPECT_TRUE(
        (map(mixed.train).max(map(mixed.test)) == map(mask) && map(mixed.train).min(map(mixed.test)) == unlabelled)
            .all());

    const MaskSplit apart = split_apart(mask, 0.07, 3, seed);
    EXPECT_EQ((map(apart.train) == 0).count(), 27);
    Index nearest = 99;
    for (Index a = 0; a < 1600; ++a) {
      for (Index b = 0; b < 1600 && apart.train[a] != unlabelled; ++b) {
        if (apart.test[b] != unlabelled)
          nearest = std::min(nearest, std::max(std::abs(a / 40 - b / 40), std::abs(a % 40 - b % 40)));
      }
    }
    EXPECT_EQ(nearest, 4);
  }
}

TEST(Superpixels, FollowAnEdgeAndUseEveryNumber) {
  for (const Index channels : {1, 3}) {
    Tensor<float> image{Shape{30, 41, channels}};
    const auto is_bright = [](Index pixel) { return pixel % 41 > pixel / 41; };
    for (Index i = 0; i < image.size(); ++i) image[i] = is_bright(i / channels) ? 0.8F : 0.2F;
    const Regions regions = superpixels(image, 20);
    EXPECT_NEAR(regions.count, 20, 5);
    std::vector<std::array<Index, 2>> counts(regions.count);
    for (Index pixel = 0; pixel < std::ssize(regions.of_pixel); ++pixel)
      ++counts.at(regions.of_pixel[pixel])[is_bright(pixel) ? 1 : 0];
    Index strays = 0;
    for (const auto& [dark, bright] : counts) {
      EXPECT_GT(dark + bright, 0);
      strays += std::min(dark, bright);
    }
    EXPECT_LT(strays, 20);
  }
}

/// A frame or a cross, twice as wide as it is tall, on noise.
Scenes marks(Index count, std::uint64_t seed) {
  return {{"frame", "cross"}, count, [seed](Index index) {
            Random random{Random::derive(seed, index)};
            Scene scene{normal<float>({64, 128, 1}, random)};
            map(scene.image) *= 0.03F;
            const Index height = between(26, 36, random);
            const Box box{random.below(128 - 2 * height), random.below(64 - height), 2 * height, height};
            auto inside = map(scene.image.view().row_range(box.y, box.height).col_range(box.x, box.width));
            if (index % 2 == 0) {
              inside += 1;
              inside.block(4, 4, box.height - 8, box.width - 8) -= 1;
            } else {
              inside.middleRows(height / 2 - 2, 4) = 1;
              inside.middleCols(height - 2, 4) = 1;
            }
            scene.objects = {{box, index % 2}};
            return scene;
          }};
}

TEST(Detection, FindsObjectsOfSeveralSizesAndSurvivesItsFile) {
  const Folder folder;
  Detector model{small(Scanner::for_objects())};
  model.fit(marks(40, 1));
  model.save(folder / "m.celm");
  const Detector loaded = Detector::load(folder / "m.celm");
  EXPECT_THAT(loaded.classes(), testing::ElementsAre("frame", "cross"));
  EXPECT_GT(evaluate(loaded, marks(10, 2)).mean_average_precision(), 0.95);
  const Scene scene = marks(2, 3).at(1);
  const std::vector<Object> found = loaded.detect(scene.image);
  ASSERT_EQ(found.size(), 1);
  EXPECT_GT(overlap(found[0].box, scene.objects[0].box), 0.8);
  EXPECT_TRUE(loaded.detect(Tensor<float>{Shape{1, 1, 3}}).empty());
}

TEST(Detection, AveragePrecisionCountsEachObjectOnce) {
  const Box a{0, 0, 10, 10};
  const Box b{20, 0, 10, 10};
  EXPECT_DOUBLE_EQ(overlap(a, {5, 0, 10, 10}), 1.0 / 3);
  Detections tally;
  tally.add({{a, 0, 0.9}, {a, 0, 0.8}, {b, 1, 0.75}, {b, 0, 0.7}}, {{a, 0}, {b, 0}, {{40, 0, 5, 5}, 0}});
  EXPECT_DOUBLE_EQ(tally.mean_average_precision(), (1 + 2.0 / 3) / 3);
  EXPECT_EQ(suppress_overlaps({{a, 0, 0.5}, {{1, 0, 10, 10}, 1, 0.6}, {b, 0, 0.1}}, 0.3).at(0).label, 1);
  EXPECT_EQ(suppress_overlaps({{a, 0, 0.5}, {{1, 0, 10, 10}, 1, 0.6}, {b, 0, 0.1}}, 0.3).size(), 2);
}

TEST(Scenes, ConfusionGivesOverallAndAverageAccuracyKappaAndIou) {
  const Confusion result{tensor<Index>({3, 3}, {8, 2, 0, 1, 4, 0, 0, 0, 0})};
  EXPECT_DOUBLE_EQ(result.accuracy(), 0.8);
  EXPECT_DOUBLE_EQ(result.balanced_accuracy(), 0.8);
  EXPECT_DOUBLE_EQ(result.mean_iou(), (8.0 / 11 + 4.0 / 7) / 2);
  EXPECT_NEAR(result.kappa(), (0.8 - 120.0 / 225) / (1 - 120.0 / 225), 1e-12);
}

#ifdef CELM_EXAMPLES

nlohmann::json example_json(const Folder& folder, const std::string& command) {
  EXPECT_EQ(std::system(concat("cd ", folder.path(), " && '" CELM_EXAMPLES "'/", command, " --json >out").c_str()),
            0);
  return nlohmann::json::parse(folder.read("out"));
}

TEST(Scenes, TheExamplesScoreFilesAndDrawTheirResults) {
  const Folder folder;
  const Scenes discs = striped_discs(10, 1);
  for (const char* name : {"images", "masks"}) fs::create_directory(folder / name);
  for (Index i = 0; i < discs.size; ++i) {
    write_png(folder / concat("images/", i, ".png"), discs.at(i).image);
    write_mask(folder / concat("masks/", i, ".png"), discs.at(i).mask, {"0", "255"});
  }
  EXPECT_GT(example_json(folder, "segmentation images masks --train 8 --masks found")["mean_iou"], 0.85);
  EXPECT_EQ(read_picture(folder / "found/10.png").shape(), discs.at(9).image.shape());

  const auto write_array = [&](const char* name, const Tensor<float>& array) {
    const std::string header =
        concat("{'descr': '<f4', 'fortran_order': False, 'shape': (", join(array.shape().axes()), ")}");
    folder.write(
        name, concat("\x93NUMPY\1", '\0', static_cast<char>(header.size()), '\0', header,
                     std::string_view{reinterpret_cast<const char*>(array.data()), array.values().size_bytes()}));
  };
  Tensor<float> truth = fields_scene().mask.cast<float>();
  map(truth) += 1;
  write_array("cube.npy", fields_scene().image);
  write_array("truth.npy", truth);
  const nlohmann::json scores =
      example_json(folder, "hyperspectral cube.npy truth.npy --fraction 0.1 --draws 2 --map map.png");
  EXPECT_GT(scores["accuracy"], 0.93);
  EXPECT_LT(scores["disjoint"]["accuracy"], scores["accuracy"]);
  EXPECT_EQ(read_picture(folder / "map.png").shape(), Shape({40, 40, 3}));
}

#endif

TEST(Scenes, BadOnesAreNamed) {
  const auto fitting = [](Scene scene) {
    return failure([&] { Segmenter{}.fit(Scenes::of({std::move(scene)}, {"a", "b"})); });
  };
  const Tensor<float> image{Shape{8, 8, 1}};
  EXPECT_THAT(fitting({image, Mask(8, 9)}), says("its mask is 8x9"));
  EXPECT_THAT(fitting({image}), says("mask"));
  EXPECT_THAT(fitting({image, Mask(8, 8)}), says("at least two classes"));
  Mask odd(8, 8);
  odd[3] = 2;
  EXPECT_THAT(fitting({image, odd}), says("label 2"));
  EXPECT_THAT(failure([] { Detector{}.fit(striped_discs(2, 1)); }), says("no objects"));
}

}  // namespace

}  // namespace celm::test
