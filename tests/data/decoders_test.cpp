#include <stb_image_write.h>
#include <tiffio.h>
#include <turbojpeg.h>
#include <webp/encode.h>

#include <celm/core/eigen.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"

namespace celm::test {
namespace {

using namespace std::string_literals;

void expect_truncation_refused(const Folder& folder, const std::string& bytes) {
  EXPECT_THAT(failure([&] { read_picture(folder.write("half", bytes.substr(0, bytes.size() * 2 / 3))); }),
              says("half", "truncated"));
}

std::string jpeg_of(const Tensor<std::uint8_t>& pixels, int format, int flags) {
  const std::unique_ptr<void, int (*)(tjhandle)> encoder{tjInitCompress(), tjDestroy};
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  const Shape& shape = pixels.shape();
  tjCompress2(encoder.get(), pixels.data(), static_cast<int>(shape.width()), 0, static_cast<int>(shape.height()),
              format, &bytes, &size, TJSAMP_444, 98, flags);
  std::string file{bytes, bytes + size};
  tjFree(bytes);
  return file;
}

/// Smooth, with other values in each channel. A fourth is 255.
Tensor<std::uint8_t> ramps(Index side, Index channels) {
  Tensor<std::uint8_t> pixels{Shape{side, side, channels}};
  for (Index i = 0; i < side * side; ++i) {
    const std::array<Index, 4> colour{200 * (i % side) / side, 200 * (i / side) / side, 240, 255};
    std::copy_n(colour.begin(), channels, &pixels[i * channels]);
  }
  return pixels;
}

Tensor<float> scaled_ramps(Index side) { return Source{ramps(side, 3)}.gather(); }

TEST(Decoders, ProgressiveAndCmykJpegsHaveTheRightColours) {
  const Folder folder;
  for (const std::string& bytes :
       {jpeg_of(ramps(64, 3), TJPF_RGB, 0), jpeg_of(ramps(64, 3), TJPF_RGB, TJFLAG_PROGRESSIVE),
        jpeg_of(ramps(64, 4), TJPF_CMYK, 0)}) {
    EXPECT_LT(error(read_picture(folder.write("a", bytes)), scaled_ramps(64)), 0.03);
    expect_truncation_refused(folder, bytes);
  }
}

TEST(Decoders, AJpegMayHaveStrayBytesAndShrinksAsItIsDecoded) {
  const Folder folder;
  const Tensor<std::uint8_t> pixels = ramps(333, 3);
  std::string bytes = jpeg_of(pixels, TJPF_RGB, 0);
  bytes.insert(bytes.find("\xFF\xDB"), "\1\2\3");
  EXPECT_LT(error(read_pictures({folder.write("a", bytes)}, {8, 8, 3}).gather(),
                  render({pixels.data(), 333, 333}, {8, 8, 3})),
            0.02);
}

TEST(Decoders, AJpegThatPromisesMoreThanItCanHoldIsRefusedUnread) {
  const Folder folder;
  std::string bytes = jpeg_of(ramps(8, 3), TJPF_RGB, 0);
  bytes.replace(bytes.find("\xFF\xC0") + 5, 4, words({15'000 << 16 | 15'000}, true));
  EXPECT_THAT(failure([&] { read_picture(folder.write("a", bytes)); }), says("at least a bit"));
}

TEST(Decoders, WebpBmpAndGifAreReadWholeOrNotAtAll) {
  const Folder folder;
  std::uint8_t* encoded = nullptr;
  const std::size_t size = WebPEncodeLosslessRGB(ramps(9, 3).data(), 9, 9, 27, &encoded);
  folder.write("a.webp", {encoded, encoded + size});
  WebPFree(encoded);
  stbi_write_bmp((folder / "a.bmp").c_str(), 9, 9, 3, ramps(9, 3).data());
  for (const char* name : {"a.webp", "a.bmp"}) {
    EXPECT_EQ(error(read_picture(folder / name), scaled_ramps(9)), 0) << name;
    expect_truncation_refused(folder, folder.read(name));
  }
  const std::string red_gif = "GIF89a\1\0\1\0\x80\0\0\xff\0\0\0\0\0,\0\0\0\0\1\0\1\0\0\2\2\x44\1\0;"s;
  EXPECT_EQ(error(read_picture(folder.write("a", red_gif)), tensor<float>({3}, {1, 0, 0})), 0);
  expect_truncation_refused(folder, red_gif);
}

std::string png_chunk(const std::string& content) {
  const auto sum = crc32_z(0, reinterpret_cast<const Bytef*>(content.data()), content.size());
  return concat(words({std::ssize(content) - 4}, true), content, words({static_cast<Index>(sum)}, true));
}

/// Two pixels side by side.
std::string png_of(char bits, char colour_type, const std::string& row, const std::string& palette = "") {
  std::string packed(100, 0);
  uLongf size = packed.size();
  compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(concat('\0', row).data()),
           row.size() + 1);
  return concat("\x89PNG\r\n\x1a\n", png_chunk(concat("IHDR", words({2, 1}, true), bits, colour_type, "\0\0\0"s)),
                palette.empty() ? "" : png_chunk(concat("PLTE", palette)),
                png_chunk(concat("IDAT", packed.substr(0, size))), png_chunk("IEND"));
}

TEST(Decoders, PngMayHaveSixteenBitsOrAPalette) {
  const Folder folder;
  EXPECT_LT(error(read_picture(folder.write("a", png_of(16, 0, "\0\1\1\2"s))),
                  tensor<double>({2}, {1.0 / 65535, 258.0 / 65535})),
            1e-7);
  EXPECT_EQ(error(read_picture(folder.write("a", png_of(8, 3, "\1\0"s, "\xff\0\0\0\0\xff"s))),
                  tensor<double>({6}, {0, 0, 1, 1, 0, 0})),
            0);
}

template <class Value>
void write_tiff(const fs::path& path, Tensor<Value> pixels, bool is_tiled, int orientation = 1) {
  const std::unique_ptr<TIFF, void (*)(TIFF*)> file{TIFFOpen(path.c_str(), "wb"), TIFFClose};
  const Shape& shape = pixels.shape();
  for (const auto& [tag, value] :
       std::initializer_list<std::pair<int, Index>>{{TIFFTAG_IMAGEWIDTH, shape.width()},
                                                    {TIFFTAG_IMAGELENGTH, shape.height()},
                                                    {TIFFTAG_BITSPERSAMPLE, 8 * sizeof(Value)},
                                                    {TIFFTAG_SAMPLESPERPIXEL, 3},
                                                    {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB},
                                                    {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
                                                    {TIFFTAG_COMPRESSION, COMPRESSION_LZW},
                                                    {TIFFTAG_ORIENTATION, orientation}}) {
    TIFFSetField(file.get(), tag, static_cast<int>(value));
  }
  if (!is_tiled) {
    TIFFWriteEncodedStrip(file.get(), 0, pixels.data(), std::ssize(std::as_bytes(pixels.values())));
    return;
  }
  for (const int tag : {TIFFTAG_TILEWIDTH, TIFFTAG_TILELENGTH}) TIFFSetField(file.get(), tag, 16);
  for (Index y = 0; y < shape.height(); y += 16) {
    for (Index x = 0; x < shape.width(); x += 16) {
      Tensor<Value> tile(16, 48);
      copy(pixels.view().row_range(y, 16).col_range(3 * x, 48), tile.view());
      TIFFWriteTile(file.get(), tile.data(), x, y, 0, 0);
    }
  }
}

TEST(Decoders, TiffKeepsItsPrecisionAndOrientationInStripsOrTiles) {
  const Folder folder;
  Tensor<std::uint16_t> deep{Shape{21, 35, 3}};
  std::iota(deep.values().begin(), deep.values().end(), 1000);
  const Tensor<std::uint8_t> plain = ramps(21, 3);
  for (const bool is_tiled : {false, true}) {
    write_tiff(folder / "a", deep, is_tiled);
    EXPECT_EQ(error(read_picture(folder / "a"), Source{deep}.gather()), 0);
    expect_truncation_refused(folder, folder.read("a"));
    for (const int orientation : {1, 3, 6}) {
      write_tiff(folder / "a", plain, is_tiled, orientation);
      EXPECT_EQ(error(read_picture(folder / "a"),
                      render({.pixels = plain.data(), .width = 21, .height = 21, .orientation = orientation},
                             plain.shape())),
                0);
    }
  }
}

}  // namespace
}  // namespace celm::test
