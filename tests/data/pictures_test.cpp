#include <stb_image_write.h>

#include <celm/core/eigen.hpp>
#include <celm/data/pictures.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"

namespace celm::test {
namespace {

using namespace std::string_literals;

void append_to_string(void* text, void* data, int size) {
  static_cast<std::string*>(text)->append(static_cast<char*>(data), size);
}

TEST(Pictures, PngSurvivesARoundTripWhateverItIsCalled) {
  const Folder folder;
  const Tensor<float> image = tensor<float>({1, 2, 3}, {0, 0.2F, 0.4F, 0.6F, 0.8F, 1});
  write_png(folder / "a.jpg", image);
  EXPECT_EQ(read_picture(folder / "a.jpg").shape(), image.shape());
  EXPECT_LT(error(read_picture(folder / "a.jpg"), image), 1e-6);
}

TEST(Pictures, EveryKindOfPnmIsScaledByItsMaximum) {
  const Folder folder;
  for (const std::string& bytes :
       {"P2\n# made by hand\n3 1\n15\n0 5 15"s, "P2\r\n3 1\r\n3\r\n0 1 3\r\n"s, "P5 3 1 255\n\0\x55\xff"s,
        "P5 3 1 4095\n\0\0\x05\x55\x0f\xff"s, "P3 1 1 6 0 2 6\n"s, "P6 1 1 3\n\0\1\3"s}) {
    EXPECT_LT(error(read_picture(folder.write("a", bytes)), tensor<double>({3}, {0, 1.0 / 3, 1})), 1e-6) << bytes;
  }
  for (const std::string& bytes : {"P1 3 1 101\n"s, "P4 3 1\n\xa0"s}) {
    EXPECT_EQ(error(read_picture(folder.write("a", bytes)), tensor<double>({3}, {0, 1, 0})), 0) << bytes;
  }
}

TEST(Pictures, ColourUnderTransparencyHasNoEffect) {
  const Folder folder;
  std::string png;
  stbi_write_png_to_func(append_to_string, &png, 2, 1, 4, "\xff\0\0\0\0\xff\xff\0", 0);
  EXPECT_TRUE((map(read_picture(folder.write("a.png", png))) == 0.5F).all());
}

TEST(Pictures, JpegIsTurnedUprightByItsExifOrientation) {
  // Stored 8 high and 16 wide, with the top left corner bright. Codes 5 to 8 swap the axes.
  Tensor<std::uint8_t> stored(8, 16);
  map(stored).topLeftCorner(4, 4) = 255;
  std::string jpeg;
  stbi_write_jpg_to_func(append_to_string, &jpeg, 16, 8, 1, stored.data(), 100);
  const Folder folder;
  for (char code = 1; code <= 8; ++code) {
    const std::string exif = concat(
        "\xff\xe1\0\x22"
        "Exif\0\0MM\0*\0\0\0\x08\0\1\x01\x12\0\3\0\0\0\1\0"s,
        code, std::string(6, '\0'));
    const Tensor<float> image =
        read_picture(folder.write("a.jpg", concat(jpeg.substr(0, 2), exif, jpeg.substr(2))));
    const Shape& shape = image.shape();
    ASSERT_EQ(shape.height(), code <= 4 ? 8 : 16);
    const int corner = (code - 1) % 4;  // clockwise from the top left
    const Index y = corner >= 2 ? shape.height() - 1 : 0;
    const Index x = corner == 1 || corner == 2 ? shape.width() - 1 : 0;
    EXPECT_GT(image(y, x * shape.channels()), 0.9) << int{code};
  }
}

TEST(Pictures, AreFittedToTheAskedShape) {
  const Folder folder;
  const fs::path red = folder.write("red", "P3 2 1 1  1 0 0  1 0 0\n");
  const fs::path grey = folder.write("grey", "P2 1 1 4 1\n");
  EXPECT_LT(error(read_pictures({red, grey}, {1, 1, 1}).gather(), tensor<double>({2}, {0.299, 0.25})), 1e-6);
  EXPECT_LT(error(read_pictures({grey}, {1, 1, 3}).gather(), tensor<double>({3}, {0.25, 0.25, 0.25})), 1e-6);
}

TEST(Pictures, ABadFileIsNamedWithTheCause) {
  const Folder folder;
  write_png(folder / "whole.png", Tensor<float>{Shape{20, 20, 3}});
  for (const auto& [bytes, cause] : {std::pair{""s, "empty"},
                                     {"hello", "not a PNG"},
                                     {"P5 2 2 255\n123", "truncated"},
                                     {"P5 99999 99999 255\n1", "99999x99999"},
                                     {"P2 1 1 3 4\n", "maximum is 3"},
                                     {folder.read("whole.png").substr(0, 50), "truncated"}}) {
    const fs::path path = folder.write("bad.png", bytes);
    EXPECT_THAT(failure([&] { read_picture(path); }), says("bad.png", cause));
  }
}

TEST(Pictures, ASearchSkipsClutterAndEndsOnLinkLoops) {
  const Folder folder;
  const std::string picture = "P2 1 1 1 1\n";
  for (const char* name : {"a/B.JPG", "a/deep/no-suffix", "._a.jpg", "__MACOSX/a.jpg", ".cache/a.png"})
    folder.write(name, picture);
  for (const char* name : {"README", "Thumbs.db"}) folder.write(name, "not a picture");
  fs::create_directory_symlink(folder.path(), folder / "a/loop");
  EXPECT_THAT(find_pictures(folder.path()), testing::ElementsAre(folder / "a/B.JPG", folder / "a/deep/no-suffix"));
}

}  // namespace
}  // namespace celm::test
