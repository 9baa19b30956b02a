#include <celm/celm.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/images.hpp"

namespace celm::test {
namespace {

TEST(Buffers, EveryLayoutGivesTheScoresOfTheFile) {
  constexpr Index height = 31;
  constexpr Index width = 45;
  const Tensor<float> image = stripes(1, {height, width, 3}).samples.gather().reshaped({height, width, 3});
  const Folder folder;
  write_png(folder / "a.png", image);
  Classifier model{Auto{.filters = 4}};
  model.fit(stripes(30, {12, 12, 3}));
  const double expected =
      model.classify(read_pictures({folder / "a.png"}, model.model().input)).front().probability;

  for (int layout = 0; layout < 16; ++layout) {
    const bool is_planar = layout % 2 == 1;
    const auto channels =
        std::array{Channels::rgb, Channels::bgr, Channels::rgba, Channels::bgra}.at(layout / 2 % 4);
    const Index depth = 3 + layout / 4 % 2;
    const Index stride = (is_planar ? width : width * depth) + (layout >= 8 ? 7 : 0);
    std::vector<std::uint8_t> bytes(height * stride * depth, 255);
    for (Index i = 0; i < image.size(); ++i) {
      const auto [y, x] = std::div(i / 3, width);
      const Index c = layout / 2 % 2 == 0 ? i % 3 : 2 - i % 3;
      bytes[is_planar ? (c * height + y) * stride + x : y * stride + x * depth + c] =
          static_cast<std::uint8_t>(std::lround(255 * image[i]));
    }
    EXPECT_EQ(model.classify(Picture{bytes.data(), width, height, channels, stride, is_planar}).probability,
              expected)
        << layout;
  }
}

TEST(Buffers, AFineCheckerboardShrinksToGrey) {
  Tensor<std::uint8_t> board(1500, 2000);
  for (Index i = 0; i < board.size(); ++i) board[i] = (i / 2000 + i) % 2 == 0 ? 0 : 255;
  const Tensor<float> small = render({board.data(), 2000, 1500, Channels::grey}, {32, 32, 3});
  EXPECT_LT((map(small) - 0.5F).abs().maxCoeff(), 0.001);
}

TEST(Buffers, ACropIsOfTheUprightPictureInEveryOrientation) {
  Random random{1};
  const Tensor<float> pixels = normal<float>({7, 9}, random);
  for (int orientation = 1; orientation <= 8; ++orientation) {
    Picture picture{
        .pixels = pixels.data(), .width = 9, .height = 7, .channels = Channels::grey, .orientation = orientation};
    const Tensor<float> whole = render(picture, picture.shape());
    picture.crop = {1, 2, 3, 50};
    EXPECT_EQ(
        error(render(picture, picture.shape()), Tensor<float>::from(whole.view().row_range(2, 50).col_range(1, 3))),
        0);
    picture.crop = {9, 0, 3, 3};
    EXPECT_THAT(failure([&] { picture.shape(); }), says("holds none"));
  }
}

TEST(Buffers, AWrongDescriptionIsRefused) {
  const std::array<std::uint8_t, 12> bytes{};
  EXPECT_THAT(
      failure([&] { render({.pixels = bytes.data(), .width = 2, .height = 2, .row_bytes = 2}, {1, 1, 1}); }),
      says("row_bytes"));
  EXPECT_THAT(failure([&] { render({.width = 2, .height = 2}, {1, 1, 1}); }), says("no pixels"));
  EXPECT_THAT(failure([&] { render({bytes.data()}, {1, 1, 1}); }), says("0x0"));
}

TEST(Adapters, EigenMatricesOfEitherOrderAreReadInPlace) {
  Eigen::Matrix<double, 2, 3> by_columns{{1, 2, 3}, {4, 5, 6}};
  const Eigen::Matrix<double, 2, 3, Eigen::RowMajor> by_rows = by_columns;
  const Source block = borrow_rows(by_columns.rightCols(2), {2});
  by_columns(1, 2) = 7;
  EXPECT_EQ(error(block.gather(), tensor<float>({4}, {2, 3, 5, 7})), 0);
  EXPECT_EQ(error(borrow_rows(by_rows, {1, 3, 1}).gather(), tensor<float>({6}, {1, 2, 3, 4, 5, 6})), 0);
  by_columns(1, 1) = std::nan("");
  EXPECT_THAT(failure([&] { block.gather(); }), says("sample 1", "NaN"));
}

struct Numbers {
  static Index size() { return 12; }
  static Shape shape() { return {1}; }
  static int label(Index i) { return i % 2 == 0 ? 10 : 9; }
  static void read(Index i, std::span<float> values) { values[0] = static_cast<float>(i); }
};

TEST(Adapters, AUsersOwnTypeIsADataSet) {
  const Numbers numbers;
  const Dataset data = borrow_dataset(numbers);
  EXPECT_THAT(data.classes, testing::ElementsAre("9", "10"));
  EXPECT_EQ(data.labels[5], 0);
  EXPECT_EQ(data.samples.gather()[5], 5);
}

}  // namespace
}  // namespace celm::test
