#include <zip.h>

#include <celm/data/readers.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"

namespace celm::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;

template <class T>
std::string npy(const std::string& type, const std::string& shape, const std::vector<T>& values,
                bool is_fortran = false) {
  const std::string header = concat("{'descr': '", type, "', 'fortran_order': ", is_fortran ? "True" : "False",
                                    ", 'shape': (", shape, "), }\n");
  return concat("\x93NUMPY\1\0"s, words({std::ssize(header)}, false).substr(0, 2), header,
                std::string_view{reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
}

void write_npz(const fs::path& path, const std::map<std::string, std::string>& members) {
  zip_t* const archive = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  for (const auto& [name, bytes] : members)
    zip_file_add(archive, concat(name, ".npy").c_str(), zip_source_buffer(archive, bytes.data(), bytes.size(), 0),
                 0);
  zip_close(archive);
}

const std::string npy_images = npy<std::uint8_t>("|u1", "2, 1, 2", {0, 51, 204, 255});
const std::string npy_labels = npy<std::int64_t>("<i8", "2,", {1'000'000, -1});

TEST(Numpy, ImagesOfAnyTypeOrderAndRangeAreTheSame) {
  const Folder folder;
  folder.write("y.npy", npy_labels);
  for (const std::string& bytes :
       {npy_images, npy<std::uint8_t>("|u1", "2, 1, 2", {0, 204, 51, 255}, true),
        npy<std::uint16_t>("<u2", "2, 1, 2, 1", {0, 13107, 52428, 65535}),
        npy<std::int16_t>(">i2", "2, 1, 2", {0, 51 << 8, -13312, -256}),
        npy<std::int64_t>("<i8", "2, 1, 2", {0, 51, 204, 255}), npy<float>("<f4", "2, 1, 2", {0, 51, 204, 255}),
        npy<double>("<f8", "2, 1, 2", {0, 0.2, 0.8, 1}), npy<double>("<f8", "2, 1, 2", {-1, -0.6, 0.6, 1})}) {
    const Dataset data = load_dataset(folder.write("X.npy", bytes)).train;
    EXPECT_EQ(data.shape(), (Shape{1, 2, 1}));
    EXPECT_LT(error(data.samples.gather(), tensor<double>({4}, {0, 0.2, 0.8, 1})), 1e-7) << bytes;
    EXPECT_THAT(label_names(data), ElementsAre("1000000", "-1"));
  }
}

TEST(Numpy, ChannelsMayComeFirstAndLabelsMayBeNamesOrOneHot) {
  const Folder folder;
  folder.write("images.npy", npy<float>("<f4", "1, 2, 1, 5", {0, 0, 0, 0, 0, 1, 1, 1, 1, 1}));
  for (const auto& [bytes, name] : {std::pair{npy<char32_t>("<U3", "1,", {U'猫', U'ä', 0}), "猫ä"},
                                    {npy<char>("|S2", "1,", {'o', 'x'}), "ox"},
                                    {npy<float>("<f4", "1, 3", {0, 0, 1}), "2"}}) {
    folder.write("labels.npy", bytes);
    const Dataset data = load_dataset(folder.path()).train;
    EXPECT_THAT(data.classes, ElementsAre(name));
    EXPECT_EQ(data.shape(), (Shape{1, 5, 2}));
    EXPECT_EQ(error(data.samples.gather(), tensor<float>({10}, {0, 1, 0, 1, 0, 1, 0, 1, 0, 1})), 0);
  }
}

TEST(Numpy, ArchivesHoldThePartsUnderTheirUsualNames) {
  const Folder folder;
  for (const auto& names : {std::array{"x_train", "y_train", "x_test", "y_test"},
                            {"train_images", "train_labels", "val_images", "val_labels"}}) {
    write_npz(folder / "a.npz", {{names[0], npy_images},
                                 {names[1], npy_labels},
                                 {names[2], npy_images},
                                 {names[3], npy<char>("|u1", "2, 1", {3, 4})}});
    const auto [train, test] = load_dataset(folder / "a.npz");
    EXPECT_THAT(label_names(train), ElementsAre("1000000", "-1"));
    EXPECT_THAT(label_names(test), ElementsAre("3", "4"));
  }
  write_npz(folder / "a.npz", {{"arr_0", npy_images}, {"arr_1", npy_labels}});
  EXPECT_EQ(load_dataset(folder.path()).train.size(), 2);
  fs::resize_file(folder / "a.npz", 100);
  EXPECT_THAT(failure([&] { load_dataset(folder.path()); }), says("a.npz", "truncated"));
}

TEST(Numpy, ABadArrayIsNamedWithTheCause) {
  const Folder folder;
  folder.write("y.npy", npy_labels);
  for (const auto& [bytes, cause] : {std::pair{npy<char>("|u1", "2000000000, 20, 20", {1}), "truncated"},
                                     {npy<char>("|u1", "999999999999, 999999999999", {1}), "out of range"},
                                     {npy<char>("|O", "2,", {1}), "pickled"},
                                     {npy<char>("<c8", "2,", {1}), "not real"},
                                     {npy<float>("<f4", "2, 1", {1, std::nanf("")}), "sample 1 holds a NaN"},
                                     {npy<char>("|u1", "3, 1", {1, 2, 3}), "3 samples but 2 labels"}}) {
    const fs::path path = folder.write("x.npy", bytes);
    EXPECT_THAT(failure([&] { load_dataset(path); }), says(".npy", cause));
  }
  for (std::size_t size = 0; size < npy_images.size(); ++size) {
    const fs::path path = folder.write("x.npy", npy_images.substr(0, size));
    EXPECT_THAT(failure([&] { load_dataset(path); }), says("x.npy"));
  }
}

TEST(Tables, ReadTheSameHoweverTheyWereSaved) {
  const Folder folder;
  folder.write("7", "a file that a cell happens to name");
  for (const char* text :
       {"-1,0.5,300\n7,2,-4\n", " -1.0000  0.5 3e2 \n7.0000 2 -4 \n",
        "\xEF\xBB\xBFMy table;;\r\nlabel;a;b\r\n-1;0,5;300\r\n;;\r\n7;2;-4", ",a,b,label\n0,.5,300,-1\n1,+2,-4,7\n",
        "# made by hand\n\"-1\",\"0.5\",\"300\"\n7,2,-4,\n"}) {
    for (const char* name : {"a.csv", "a.txt.gz"}) {
      const Dataset data = load_dataset(folder.write(name, text)).train;
      EXPECT_THAT(label_names(data), ElementsAre("-1", "7")) << text;
      EXPECT_EQ(error(data.samples.gather(), tensor<double>({4}, {0.5, 300, 2, -4})), 0) << text;
    }
  }
}

std::string repeated(const std::string& text, int times) { return join(std::vector(times, text), ""); }

TEST(Tables, SquareRowsOfPixelsAreImagesUnlessAShapeIsGiven) {
  const Folder folder;
  folder.write("kaggle/train.csv", concat("label", repeated(",pixel", 64), "\n3", repeated(",51", 64), '\n'));
  folder.write("kaggle/test.csv", concat("pixel0", repeated(",pixel", 63), "\n0", repeated(",51", 63), '\n'));
  folder.write("kaggle/sample_submission.csv", "id,label\n1,0\n");
  for (const char* name : {"usps/zip.train.gz", "usps/zip.test"})
    folder.write(name, concat("3.0000 -1", repeated(" -0.6", 63), '\n'));
  folder.write("usps/zip.info.txt", "Digits");
  for (const std::string name : {"kaggle", "usps"}) {
    const auto [train, test] = load_dataset(folder / name);
    EXPECT_EQ(train.shape(), (Shape{8, 8, 1}));
    EXPECT_FLOAT_EQ(train.samples.gather()[9], 0.2F);
    EXPECT_EQ(test.size(), name == "usps" ? 1 : 0);
  }
  EXPECT_EQ(load_dataset(folder / "kaggle", {Shape{4, 16}}).train.shape(), (Shape{4, 16, 1}));
  EXPECT_EQ(load_dataset(folder / "kaggle", {Shape{64}}).train.samples.gather()[9], 51);
}

TEST(Tables, AHeaderMayCountItsColumnsButARampIsASample) {
  const Folder folder;
  const std::string ramp = concat(join(first_indices(20), ","), '\n');
  for (const auto& [first_row, samples] : {std::pair{concat("y,", ramp), 1},
                                           {concat(join(first_indices(21), ","), '\n'), 1},
                                           {concat("3,", ramp), 2}}) {
    EXPECT_EQ(load_dataset(folder.write("a.csv", concat(first_row, "5,", ramp))).train.size(), samples)
        << first_row;
  }
}

TEST(Tables, NameTheLineAndTheCause) {
  const Folder folder;
  for (const auto& [text, cause] : {std::pair{"1,2,3\n1,2,3\n1,2\n", "line 3: it has 2 cells"},
                                    {"1,2,x\n1,2,3\n", "line 1: cell 3 is 'x'"},
                                    {"1,2,3\n1,nan,3\n", "line 2: cell 2"},
                                    {"1,2,3\n1,,3\n", "line 2: cell 2"},
                                    {"0.5,2,3\n", "the label is '0.5'"},
                                    {"1;0,5;1.234\n", "thousands"},
                                    {"a,1,2\nb,3,4\nTotal,4,6\n", "line 3: 'Total' looks like a sum"},
                                    {"Dear reader\n", "neither"}}) {
    const fs::path path = folder.write("a.csv", text);
    EXPECT_THAT(failure([&] { load_dataset(path); }), says("a.csv", cause));
  }
}

}  // namespace
}  // namespace celm::test
