#include <celm/data/readers.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"

namespace celm::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;

std::vector<long> bytes_of(const Dataset& data) {
  const Tensor<float> pixels = data.samples.gather();
  std::vector<long> bytes;
  for (const float value : pixels.values()) bytes.push_back(std::lround(255 * value));
  return bytes;
}

const std::string two_images = idx({2, 2, 3}, "\1\2\3\4\5\6\7\10\11\12\13\377");
const std::string two_labels = idx({2}, "\7\3");

TEST(Readers, IdxIsReadUnderEverySpellingGzippedOrNot) {
  for (const auto& [images, labels] : {std::pair{"train-images-idx3-ubyte", "train-labels-idx1-ubyte"},
                                       {"train-images.idx3-ubyte", "train-labels.idx1-ubyte"},
                                       {"Train-Images-idx3-ubyte.gz", "train-labels-idx1-ubyte.gz"}}) {
    const Folder folder;
    folder.write(labels, two_labels);
    folder.write("._train-images-idx3-ubyte", "left by macOS");
    for (const fs::path& path : {folder.write(images, two_images), folder.path()}) {
      const auto [train, test] = load_dataset(path);
      EXPECT_EQ(train.shape(), (Shape{2, 3, 1}));
      EXPECT_THAT(bytes_of(train), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 255));
      EXPECT_THAT(train.classes, ElementsAre("3", "7"));
      EXPECT_THAT(train.labels, ElementsAre(1, 0));
      EXPECT_TRUE(test.empty());
    }
  }
}

TEST(Readers, EmnistGlyphsComeUpright) {
  const Folder folder;
  folder.write("emnist-letters-test-images-idx3-ubyte", two_images);
  folder.write("emnist-letters-test-labels-idx1-ubyte", two_labels);
  const Dataset data = load_test_part(folder.path());
  EXPECT_EQ(data.shape(), (Shape{3, 2, 1}));
  EXPECT_THAT(bytes_of(data), ElementsAre(1, 4, 2, 5, 3, 6, 7, 10, 8, 11, 9, 255));
}

TEST(Readers, NorbViewsBecomeChannels) {
  const Folder folder;
  for (const std::string part :
       {"smallnorb-5x46789x9x18x6x2x96x96-training", "smallnorb-5x01235x9x18x6x2x96x96-testing"}) {
    folder.write(part + "-dat.mat.gz", words({0x1E3D4C55, 4, 2, 2, 1, 2}, false) + "\1\2\3\4\5\6\7\10");
    folder.write(part + "-cat.mat", words({0x1E3D4C54, 1, 2, 1, 1, 4, 0}, false));
    folder.write(part + "-info.mat", "not read");
  }
  const auto [train, test] = load_dataset(folder.path());
  EXPECT_EQ(train.shape(), (Shape{1, 2, 2}));
  EXPECT_THAT(bytes_of(train), ElementsAre(1, 3, 2, 4, 5, 7, 6, 8));
  EXPECT_THAT(test.classes, ElementsAre("0", "4"));
}

std::string cifar_record(const std::string& labels) {
  return concat(labels, std::string(1024, '\1'), std::string(1024, '\2'), std::string(1024, '\3'));
}

TEST(Readers, CifarBatchesAreJoinedAndNamed) {
  for (const std::string names : {"cat\ndog\nfrog\n\n",
                                  "\xEF\xBB\xBF"
                                  "cat\r\ndog\r\nfrog"}) {
    const Folder folder;
    folder.write("data_batch_1.bin", cifar_record("\2"));
    folder.write("data_batch_2.bin", cifar_record("\0"s));
    folder.write("test_batch.bin", cifar_record("\1"));
    folder.write("batches.meta.txt", names);
    const auto [train, test] = load_dataset(folder.path());
    EXPECT_THAT(train.classes, ElementsAre("cat", "frog"));
    EXPECT_THAT(train.labels, ElementsAre(1, 0));
    EXPECT_THAT(test.classes, ElementsAre("dog"));
    const std::vector<long> bytes = bytes_of(test);
    EXPECT_THAT(std::vector(bytes.end() - 4, bytes.end()), ElementsAre(3, 1, 2, 3));
  }
}

TEST(Readers, Cifar100UsesTheFineLabel) {
  const Folder folder;
  folder.write("train.bin", cifar_record("\1\143") + cifar_record("\1\5"));
  EXPECT_THAT(load_dataset(folder.path()).train.classes, ElementsAre("5", "99"));
}

TEST(Readers, ABadFileIsNamedWithTheCause) {
  struct Case {
    std::string name, bytes, cause;
  };
  const std::string images = "train-images-idx3-ubyte";
  for (const Case& bad : std::vector<Case>{
           {images, "", "empty"},
           {images, "<html>Not found</html>", "neither an IDX file"},
           {images, two_images + "x", "more data"},
           {images, idx({3, 2, 2}, "123456789012"), "holds 2 labels"},
           {images, idx({2'000'000'000, 20, 20}, "x"), "truncated"},
           {images + ".gz", idx({2'000'000'000, 20, 20}, "x"), "no gzip file"},
           {images, idx({4'000'000'000, 4'000'000'000, 4'000'000'000}, "x"), "out of range"},
           {images, idx({2, 0, 3}, ""), "no values"},
           {images, two_labels, "not images"},
           {images, idx({2, 1, 1}, words({0, 0x7FC00000}, true), 0x0D), "sample 1 holds a NaN"},
           {"other-images-idx3-ubyte", two_images, "labels is not beside it"},
           {"data_batch_1.bin", cifar_record("\1").substr(0, 3000), "truncated"},
           {"data_batch_1.bin", cifar_record("\12"), "label 10"},
       }) {
    const Folder folder;
    folder.write("train-labels-idx1-ubyte", two_labels);
    folder.write(bad.name, bad.bytes);
    EXPECT_THAT(failure([&] { load_dataset(folder.path()); }), says(bad.name, bad.cause));
  }
}

TEST(Readers, EveryTruncationIsRefused) {
  for (const char* name : {"train-images-idx3-ubyte", "train-images-idx3-ubyte.gz"}) {
    const Folder folder;
    folder.write("train-labels-idx1-ubyte", two_labels);
    const fs::path path = folder.write(name, two_images);
    for (auto size = fs::file_size(path); size-- > 0;) {
      fs::resize_file(path, size);
      EXPECT_THAT(failure([&] { load_dataset(folder.path()); }), says(name)) << size;
    }
  }
}

TEST(Readers, AFolderWithoutOneDataSetSaysWhy) {
  const Folder folder;
  EXPECT_THAT(failure([&] { load_dataset(folder / "missing"); }), says("missing", "no such file"));
  EXPECT_THAT(failure([&] { load_dataset(folder.path()); }), says("found no labelled images"));
  folder.write("a-images-idx3-ubyte", two_images);
  folder.write("b-images-idx3-ubyte", two_images);
  EXPECT_THAT(failure([&] { load_dataset(folder.path()); }), says("different data sets"));
}

}  // namespace
}  // namespace celm::test
