#include <celm/celm.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/images.hpp"

namespace celm::test {
namespace {

/// A binary PGM of 16 bits.
std::string deep_pgm(Index height, Index width, const std::function<int(Index)>& value) {
  std::string bytes = concat("P5 ", width, ' ', height, " 65535\n");
  for (Index i = 0; i < height * width; ++i)
    bytes += {static_cast<char>(value(i) >> 8), static_cast<char>(value(i))};
  return bytes;
}

std::string flat_ppm(int red) { return concat("P3 1 1 255 ", red, " 0 0\n"); }

TEST(Masks, ColoursAreClassesAndComeBackFromAWrittenMask) {
  const Folder folder;
  folder.write("images/a.pgm", "P2 3 1 255 1 2 3\n");
  folder.write("images/b.pgm", "P2 2 1 255 1 2\n");
  folder.write("masks/a_mask.pgm", "P2 3 1 255 0 7 255\n");
  folder.write("masks/b.ppm", "P3 2 1 255 128 0 0 7 7 7\n");
  const Scenes scenes = read_scenes(folder / "images", folder / "masks", "255");
  EXPECT_THAT(scenes.classes, testing::ElementsAre("0", "7", "#800000"));
  EXPECT_EQ(error(scenes.at(0).mask, tensor<int>({3}, {0, 1, unlabelled})), 0);
  const Mask mask = scenes.at(1).mask;
  EXPECT_EQ(error(mask, tensor<int>({2}, {2, 1})), 0);

  fs::remove(folder / "masks/b.ppm");
  EXPECT_THAT(failure([&] { read_scenes(folder / "images", folder / "masks"); }), says("b.pgm", "no mask"));
  write_mask(folder / "masks/b.png", mask, scenes.classes);
  EXPECT_EQ(error(read_scenes(folder / "images", folder / "masks", "255").at(1).mask, mask), 0);
}

TEST(Masks, WrongSizesAndSmoothedEdgesAreNamed) {
  const Folder folder;
  folder.write("images/a.pgm", "P2 3 1 255 1 2 3\n");
  folder.write("masks/a.pgm", "P2 2 1 255 0 1\n");
  EXPECT_THAT(failure([&] { read_scenes(folder / "images", folder / "masks").at(0); }),
              says("a.pgm is 1x2", "1x3"));
  folder.write("masks/a.pgm", deep_pgm(1, 200, [](Index i) { return static_cast<int>(257 * i); }));
  EXPECT_THAT(failure([&] { read_scenes(folder / "images", folder / "masks"); }), says("200 colours", "smoothed"));
}

TEST(Masks, SixteenBitsKeepTheirNumbers) {
  const Folder folder;
  folder.write("images/a.pgm", "P2 3 1 255 1 2 3\n");
  folder.write("masks/a.pgm",
               deep_pgm(1, 3, [](Index i) { return static_cast<int>(i * i * i * i * i * i * i * i * i); }));
  EXPECT_THAT(read_scenes(folder / "images", folder / "masks").classes, testing::ElementsAre("0", "1", "512"));
}

TEST(Depth, PairsLoadAsFourChannelsWithHolesFilled) {
  const std::string holed = deep_pgm(8, 8, [](Index i) { return i % 8 < 3 ? 0 : 701; });
  for (const auto& [colour, depth] : {std::pair{"x_1_crop.ppm", "x_1_depthcrop.pgm"},
                                      {"1.ppm", "1_depth.pgm"},
                                      {"rgb/1.ppm", "depth/1.pgm"},
                                      {"Color-1.ppm", "Depth-1.pgm"}}) {
    SCOPED_TRACE(depth);
    const Folder folder;
    for (const fs::path name : {"mask", "cup"}) {
      folder.write(name / colour, flat_ppm(name == "cup" ? 255 : 51));
      folder.write(name / depth, holed);
    }
    folder.write("cup/x_1_maskcrop.pgm", "P2 1 1 1 1\n");
    const Dataset data = load_dataset(folder.path(), {.shape = Shape{4, 4}}).train;
    ASSERT_EQ(data.shape().times(data.size()), Shape({2, 4, 4, 4}));
    const Tensor<float> samples = data.samples.gather();
    EXPECT_NEAR(samples(1, 0), 0.2, 1e-5);
    EXPECT_LT((65535 * map(pixels_of(samples.batch())).col(3) - 701).abs().maxCoeff(), 0.01);
    EXPECT_EQ(error(load_samples({folder / "mask" / colour}, {.shape = data.shape()}).samples.gather(),
                    samples.pick(std::array{Index{1}})),
              0);
  }
}

TEST(Depth, AMissingMapIsNamedAndClassesMayBeCalledDepth) {
  const Folder folder;
  for (const char* name : {"pairs/a/1.ppm", "pairs/a/1_depth.ppm", "pairs/b/1.ppm", "pairs/b/1_depth.ppm",
                           "pairs/b/2.ppm", "kinds/rgb/1.ppm", "kinds/depth/1.ppm"})
    folder.write(name, flat_ppm(0));
  EXPECT_THAT(failure([&] { load_dataset(folder / "pairs"); }), says("2.ppm", "no depth map"));
  EXPECT_EQ(load_dataset(folder / "kinds").train.size(), 2);
}

#ifdef CELM_WITH_MATIO

/// A MATLAB 5 array of bytes, whose first axis varies fastest.
std::string matlab_array(const std::string& name, const std::vector<Index>& axes, const std::string& values) {
  const auto element = [](Index type, std::string bytes) {
    const std::string tag = words({type, std::ssize(bytes)}, false);
    bytes.resize(round_up(std::ssize(bytes), 8));
    return tag + bytes;
  };
  return element(14, element(6, words({9, 0}, false)) + element(5, words(axes, false)) + element(1, name) +
                         element(2, values));
}

std::string matlab_file(const std::string& arrays) {
  return concat(std::format("{:124}", "MATLAB 5.0 MAT-file"), '\0', "\1IM", arrays);
}

TEST(Cubes, AreReadWithTheirClassesFromOneFileOrTwo) {
  const Folder folder;
  const std::string cube = matlab_array("cube", {2, 3, 2}, {1, 2, 3, 4, 5, 6, 11, 12, 13, 14, 15, 16});
  const std::string truth = matlab_array("truth", {2, 3}, {0, 9, 9, 4, 4, 0});
  const fs::path both = folder.write("both.mat", matlab_file(matlab_array("bands", {1, 2}, {1, 2}) + cube + truth));
  const Scenes scenes = read_cube(both, both);
  EXPECT_THAT(scenes.classes, testing::ElementsAre("4", "9"));
  EXPECT_EQ(error(scenes.at(0).image, tensor<int>({12}, {1, 11, 3, 13, 5, 15, 2, 12, 4, 14, 6, 16})), 0);
  EXPECT_EQ(error(scenes.at(0).mask, tensor<int>({6}, {-1, 1, 0, 1, 0, -1})), 0);

  const fs::path two = folder.write("two.mat", matlab_file(truth + matlab_array("other", {2, 2}, "abcd")));
  EXPECT_THAT(failure([&] { read_array(two, 2); }), says("two.mat", "truth, other"));
  EXPECT_EQ(read_array(two, 2, "other")[1], 'c');
  EXPECT_THAT(
      failure([&] { read_array(folder.write("cut.mat", matlab_file(cube.substr(0, cube.size() - 9))), 3); }),
      says("cut.mat", "truncated"));
  std::string packed(200, '\0');
  uLongf length = packed.size();
  compress2(reinterpret_cast<Bytef*>(packed.data()), &length, reinterpret_cast<const Bytef*>(cube.data()),
            cube.size(), 0);
  std::string compressed = matlab_file(words({15, static_cast<Index>(length)}, false) + packed.substr(0, length));
  EXPECT_EQ(read_array(folder.write("packed.mat", compressed), 3)[1], 11);
  ++compressed[compressed.size() - 12];
  EXPECT_THAT(failure([&] { read_array(folder.write("packed.mat", compressed), 3); }), says("damaged"));
  EXPECT_THAT(failure([&] { read_array(folder.write("text.mat", "some text"), 3); }), says("text.mat"));
}

#else

TEST(Cubes, ABuildWithoutMatioSaysSo) {
  const Folder folder;
  EXPECT_THAT(failure([&] { read_array(folder.write("cube.mat", "MATLAB"), 3); }), says("matio"));
}

#endif

}  // namespace

}  // namespace celm::test
