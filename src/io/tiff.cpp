// The first page of a TIFF. libtiff makes 8-bit RGBA of almost any kind; 16-bit ones are read as they are stored.

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <string>

#include <tiffio.h>

#include "io/raster.hpp"

namespace celm::io {
namespace {

class Tiff {
 public:
  /// The handlers keep libtiff from printing.
  explicit Tiff(const std::filesystem::path& path) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options{TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree};
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), remember, &cause_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), remember, nullptr);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), 8 * Picture::max_pixels);
    file_.reset(TIFFOpenExt(path.c_str(), "rm", options.get()));
    check(file_ != nullptr);
    width_ = field<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
    height_ = field<std::uint32_t>(TIFFTAG_IMAGELENGTH);
    Picture::require_size(height_, width_);
  }

  Raster read() const {
    if (field(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP || field(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_INT) {
      throw Error(
          "its values are signed or floating point, so their scale is unknown: save it with 8 or 16 unsigned bits");
    }
    const bool is_deep = field(TIFFTAG_BITSPERSAMPLE) == 16 && field(TIFFTAG_PHOTOMETRIC) <= PHOTOMETRIC_RGB;
    Raster raster = is_deep ? read_deep() : read_rgba();
    raster.picture.orientation = field(TIFFTAG_ORIENTATION);
    return raster;
  }

 private:
  static int remember(TIFF* /*file*/, void* cause, const char* /*module*/, const char* format, va_list arguments) {
    std::array<char, 200> text{};
    if (cause != nullptr && std::vsnprintf(text.data(), text.size(), format, arguments) > 0)
      *static_cast<std::string*>(cause) = text.data();
    return 1;
  }

  void check(bool succeeded) const {
    if (!succeeded) throw Error("it is truncated, damaged or an unusual TIFF (", cause_, ")");
  }

  template <class T = std::uint16_t>
  T field(std::uint32_t tag) const {
    T value = 0;
    TIFFGetFieldDefaulted(file_.get(), tag, &value);
    return value;
  }

  /// libtiff's colours are already multiplied by alpha, so only the grey behind them is missing.
  Raster read_rgba() const {
    auto words = Tensor<std::uint32_t>::uninitialized({height_, width_});
    check(TIFFReadRGBAImageOriented(file_.get(), width_, height_, words.data(), field(TIFFTAG_ORIENTATION), 1) !=
          0);
    auto pixels = Tensor<std::uint8_t>::uninitialized({height_, width_, 3});
    std::uint8_t* value = pixels.data();
    for (const std::uint32_t word : words.values()) {
      const std::uint32_t behind = (256 - TIFFGetA(word)) / 2;
      for (const int shift : {0, 8, 16})
        *value++ = static_cast<std::uint8_t>(std::min((word >> shift & 255) + behind, 255U));
    }
    return Raster::of(std::move(pixels));
  }

  Raster read_deep() const {
    const Index channels = field(TIFFTAG_SAMPLESPERPIXEL);
    const Index colours = field(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_RGB ? 3 : 1;
    if (channels != colours && channels != colours + 1)
      throw Error("it has ", channels, " bands, and a picture is grey or RGB, perhaps with alpha");
    const Index planes = field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? channels : 1;
    auto values = Tensor<std::uint16_t>::uninitialized({height_, width_, channels});
    const Index row_size = width_ * channels / planes;
    for (Index plane = 0; plane < planes; ++plane)
      read_plane(plane, {values.data() + plane * height_ * row_size, height_, row_size});
    const bool is_negative = field(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_MINISWHITE;
    for (Index i = 0; i < values.size() && is_negative; i += channels) {
      std::uint16_t& grey = values[planes > 1 ? i / channels : i];
      grey = 65535 - grey;
    }
    Raster raster = Raster::of(std::move(values));
    raster.picture.is_planar = planes > 1;
    return raster;
  }

  void read_plane(std::uint16_t plane, MatrixView<std::uint16_t> out) const {
    if (TIFFIsTiled(file_.get()) == 0) {
      for (Index row = 0; row < height_; ++row)
        check(TIFFReadScanline(file_.get(), out.row(row).data(), row, plane) > 0);
      return;
    }
    const Index depth = out.cols / width_;
    const Index tile_height = field<std::uint32_t>(TIFFTAG_TILELENGTH);
    const Index tile_width = field<std::uint32_t>(TIFFTAG_TILEWIDTH);
    Picture::require_size(tile_height, tile_width);
    auto tile = Tensor<std::uint16_t>::uninitialized({tile_height, tile_width * depth});
    for (Index y = 0; y < height_; y += tile_height) {
      for (Index x = 0; x < width_; x += tile_width) {
        check(TIFFReadTile(file_.get(), tile.data(), x, y, 0, plane) > 0);
        const auto part = out.row_range(y, tile_height).col_range(x * depth, tile.cols());
        copy(tile.view().row_range(0, part.rows).col_range(0, part.cols), part);
      }
    }
  }

  std::string cause_;
  std::unique_ptr<TIFF, void (*)(TIFF*)> file_{nullptr, TIFFClose};
  Index width_ = 0;
  Index height_ = 0;
};

}  // namespace

bool is_tiff(std::string_view start) {
  using namespace std::string_view_literals;
  return std::ranges::contains(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, start.substr(0, 4));
}

Raster decode_tiff(const std::filesystem::path& path) {
  Tiff file{path};  // not const, as libtiff writes its errors into it
  return file.read();
}

}  // namespace celm::io
