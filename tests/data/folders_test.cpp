#include <celm/core/eigen.hpp>
#include <celm/data/readers.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/images.hpp"

namespace celm::test {
namespace {

using testing::ElementsAre;

class Folders : public testing::Test {
 protected:
  Folder folder;
  std::vector<std::string> notes;
  ReadOptions options{.note = [this](const std::string& note) { notes.push_back(note); }};

  /// One pixel, of `level` ninths.
  void write_dot(const fs::path& name, int level = 9) const {
    folder.write(name, concat("P2 1 1 9 ", level, '\n'));
  }
  Splits load(const fs::path& name = "") const { return load_dataset(folder / name, options); }
  std::string refusal(const fs::path& name = "") const {
    return failure([&] { load(name); });
  }
};

TEST_F(Folders, GiveTheExactPixelsInMemoryOrBeyondIt) {
  const Dataset written = stripes(90, {12, 10, 3}, 1, 90);
  write_folders(folder.path(), written);
  for (const Index memory : {0, 100'000}) {
    options.memory = memory;
    const Dataset read = load().train;
    EXPECT_EQ(read.classes, written.classes);
    EXPECT_EQ(read.shape(), written.shape());
    for (Index i = 0; i < read.size(); ++i) {
      EXPECT_EQ(error(read.samples.subset({i}).gather(), written.samples.subset({read.labels[i]}).gather()), 0);
    }
  }
}

TEST_F(Folders, ClutterSuffixesDepthAndLinksChangeNothing) {
  for (const char* name : {"a/A.JPG", "a/deep/er/no-suffix", "b, \"käse\" 猫/odd.001", ".elsewhere/c.pgm",
                           "a/._a.jpg", "a/.ipynb_checkpoints/a.png", "__MACOSX/a/a.jpg"})
    write_dot(name);
  for (const char* name : {"README", "notes.csv", "a/Thumbs.db", "a/.DS_Store"})
    folder.write(name, "not a picture");
  fs::create_directory_symlink(".elsewhere", folder / "linked");
  fs::create_directory_symlink("..", folder / "a/up");
  fs::create_directory_symlink(".", folder / "loop");
  const Dataset data = load().train;
  EXPECT_THAT(label_names(data), ElementsAre("a", "a", "b, \"käse\" 猫", "linked"));
  EXPECT_EQ(data.name_of(0), folder / "a/A.JPG");
}

TEST_F(Folders, NamedAsPartsAreThePartsAndNotClasses) {
  for (const char* part : {"test", "val", "valid", "Testing"}) {
    for (const char* name : {"train/cat/1", "train/dog/1"}) write_dot(fs::path{part} / name);
    write_dot(fs::path{part} / part / "fox/1");
    const auto [train, test] = load(part);
    EXPECT_THAT(train.classes, ElementsAre("cat", "dog"));
    EXPECT_THAT(test.classes, ElementsAre("fox"));
    EXPECT_THAT(load_test_part(folder / part).classes, ElementsAre("fox"));
  }
}

TEST_F(Folders, AClassMayBeCalledTrainAndATestPartMayLackLabels) {
  for (const char* name :
       {"v/train/steam/1", "v/car/1", "k/train/cat/1", "k/train/dog/1", "k/test/1", "j/train/cat/1", "j/test1/1"})
    write_dot(name);
  EXPECT_THAT(load("v").train.classes, ElementsAre("car", "train"));
  EXPECT_TRUE(load("k").test.empty());
  EXPECT_THAT(load("j").train.classes, ElementsAre("cat"));
  EXPECT_THAT(notes, ElementsAre(says("taken for a class"), says("test", "not scored")));
}

TEST_F(Folders, TheShapeIsTheMedianAndColourOnlyIfThereIsSome) {
  for (const Index side : {100, 200, 300}) {
    fs::create_directory(folder / concat(side));
    write_png(folder / concat(side, "/a.png"), Tensor<float>{Shape{side, 4 * side, side == 100 ? 1 : 3}});
  }
  EXPECT_EQ(load().train.shape(), (Shape{32, 128, 1}));
  folder.write("100/red", "P3 1 1 1 1 0 0\n");
  write_dot("100/white");
  options.shape = Shape{1, 2};
  const Tensor<float> pixels = load().train.samples.subset({1, 2}).gather();
  EXPECT_EQ(error(pixels, tensor<float>({12}, {1, 0, 0, 1, 0, 0, 1, 1, 1, 1, 1, 1})), 0);
}

TEST_F(Folders, WhiteStaysWhiteHoweverFarItShrinks) {
  for (Index width = 1000; width < 200'000; width += width / 3)
    folder.write(concat("a/", width), concat("P5 ", width, " 1 255\n", std::string(width, '\xff')));
  options.shape = Shape{1, 1};
  EXPECT_GT(map(load().train.samples.gather()).minCoeff(), 0.99);
}

TEST_F(Folders, ABadPictureStopsTheReadingOrIsListed) {
  for (const char* name : {"a/1.png", "b/1.png"}) write_dot(name);
  folder.write("a/2.png", "");
  folder.write("b/2.png", "P5 9 9 255 x");
  EXPECT_THAT(refusal(), says("a/2.png: it is empty", "--skip-bad"));
  options.skips_bad = true;
  EXPECT_EQ(load().train.size(), 2);
  EXPECT_THAT(notes, ElementsAre(says("a/2.png"), says("b/2.png", "truncated")));
}

TEST_F(Folders, SayWhatToChange) {
  write_dot("flat/1.png");
  EXPECT_THAT(refusal("flat"), says("subfolder"));
  EXPECT_THAT(refusal("flat/1.png"), says("one picture"));
  for (const char* name : {"latin/k\xe4se/1", "latin/b/1"}) write_dot(name);
  EXPECT_THAT(refusal("latin"), says("UTF-8", "rename"));
}

using Lists = Folders;

TEST_F(Lists, ReadTheSameHoweverTheyWereSaved) {
  write_dot("in/a 1.png", 0);
  write_dot("in/b");
  for (const char* text : {"in/a 1.png,käse\nin/b,\"x, \"\"y\"\"\"\n",
                           "\xEF\xBB\xBFpath,label\r\nin\\a 1.png, käse \r\n\r\n,\r\nin/b,\"x, \"\"y\"\"\"",
                           "My pictures;\n\nDatei;Klasse\nin/a 1.png;käse\u00A0\nin/b;\"x, \"\"y\"\"\";\n",
                           "id\tClass\tFile Name\r1\tkäse\tin/a 1.png\r2\tx, \"y\"\tin/b\r"}) {
    folder.write("labels.csv", text);
    for (const char* name : {"labels.csv", ""}) {
      const Dataset data = load(name).train;
      EXPECT_THAT(label_names(data), ElementsAre("käse", "x, \"y\"")) << text;
      EXPECT_EQ(error(data.samples.gather(), tensor<float>({2}, {0, 1})), 0);
    }
  }
}

TEST_F(Lists, GiveCropsWeightsGroupsAndParts) {
  folder.write("a.pgm", "P2 3 1 5 1 2 3\n");
  for (const char* name : {"b.pgm", "c.pgm", "d.pgm"}) write_dot(name);
  folder.write("l.csv",
               "path,label,x,y,width,height,weight,group,split\na.pgm,1,1,0,1,1,2,,train\na.pgm,2,2,0,1,1,,,train\n"
               "b.pgm,1,,,,,0.5,k,train\nc.pgm,2,,,,,1,k,train\nd.pgm,1,,,,,1,,test\n");
  const auto [train, test] = load("l.csv");
  EXPECT_LT(error(train.samples.gather(), tensor<float>({4}, {0.4F, 0.6F, 1, 1})), 1e-6);
  EXPECT_THAT(train.weights, ElementsAre(2, 1, 0.5, 1));
  EXPECT_THAT(train.groups, ElementsAre(0, 0, 2, 2));
  EXPECT_EQ(test.size(), 1);
}

TEST_F(Lists, NameTheLineAndTheCause) {
  using namespace std::string_literals;
  write_dot("a.png");
  for (const auto& [text, cause] : {std::pair{"a.png,1\na.png,1\na.png\n"s, "line 3: it needs both"},
                                    {"a.png,1\na.png,1\na.png,1,2\n", "line 3: it has 3 cells"},
                                    {"a.png,1\na.png,\"1\n", "line 2: a quote"},
                                    {"a.png,1,2\n", "header"},
                                    {"path,label,weight\na.png,1,-1\n", "line 2: '-1'"},
                                    {"path,weight\na.png,1\n", "no labels"},
                                    {"missing.png,1\n", "missing.png"},
                                    {"a.png,k\xe4se\n", "UTF-8"},
                                    {"a\0.\0"s, "UTF-8"}}) {
    folder.write("l.csv", text);
    EXPECT_THAT(refusal("l.csv"), says(cause));
  }
}

}  // namespace
}  // namespace celm::test
