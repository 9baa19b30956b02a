// Masks as picture files.

#include <charconv>
#include <format>
#include <map>
#include <mutex>
#include <set>

#include <celm/core/eigen.hpp>
#include <celm/data/pictures.hpp>
#include <celm/data/scene_files.hpp>

#include "files/file_error.hpp"
#include "io/raster.hpp"

namespace celm {
namespace {

constexpr std::size_t max_mask_colours = 256;

/// Each pixel as 0xrrggbb, or for a grey mask of 16 bits as its level, negated.
Tensor<std::int32_t> read_mask_colours(const std::filesystem::path& path) {
  return files::naming(path, [&] {
    const io::Raster raster = io::decode_file(path);
    const Tensor<float> image = render(raster.picture, raster.picture.shape());
    const Index channels = image.shape().channels();
    const bool is_deep = channels == 1 && (raster.picture.white == 0 || raster.picture.white == 65535) &&
                         std::holds_alternative<const std::uint16_t*>(raster.picture.pixels);
    Tensor<std::int32_t> colours(image.rows(), image.shape().width());
    for (Index pixel = 0, pixels = colours.size(); pixel < pixels; ++pixel) {
      const auto level = [&](Index c, float white) {
        return static_cast<int>(2 * white * image[pixel * channels + c % channels] + 1) / 2;
      };
      if (raster.is_lossy) {
        colours[pixel] = std::max({level(0, 255), level(1, 255), level(2, 255)}) >= 128 ? 0xFFFFFF : 0;
      } else {
        colours[pixel] = is_deep ? -level(0, 65535) : level(0, 255) << 16 | level(1, 255) << 8 | level(2, 255);
      }
    }
    return colours;
  });
}

std::string name_of_colour(std::int32_t colour) {
  if (colour < 0) return std::to_string(-colour);
  return colour % 0x010101 == 0 ? std::to_string(colour & 255) : std::format("#{:06x}", colour);
}

std::optional<std::int32_t> colour_named(const std::string& name) {
  const bool is_hex = name.starts_with('#');
  std::int32_t colour = -1;
  std::from_chars(name.data() + (is_hex ? 1 : 0), name.data() + name.size(), colour, is_hex ? 16 : 10);
  if (colour < 0 || colour > (is_hex ? 0xFFFFFF : 255)) return std::nullopt;
  colour *= is_hex ? 1 : 0x010101;
  return name_of_colour(colour) == name ? std::optional{colour} : std::nullopt;
}

/// Hues a golden angle apart, at three brightnesses in turn.
void paint_class(Index label, std::span<float> pixel) {
  for (Index c = 0; c < 3; ++c) {
    const double wave = std::cos(2.39996 * static_cast<double>(label) - 2.0944 * static_cast<double>(c));
    pixel[c] = label == unlabelled
                   ? 0
                   : static_cast<float>((1 - 0.22 * static_cast<double>(label % 3)) * (0.56 + 0.44 * wave));
  }
}

/// By their paths within the folder, without suffixes or a last "_mask".
std::map<std::string, std::filesystem::path> pictures_by_name(const std::filesystem::path& folder) {
  std::map<std::string, std::filesystem::path> named;
  for (const std::filesystem::path& path : find_pictures(folder)) {
    std::string name = path.lexically_relative(folder).replace_extension();
    if (name.ends_with("_mask") || name.ends_with("-mask")) name.resize(name.size() - 5);
    if (const auto [place, is_new] = named.emplace(name, path); !is_new)
      throw Error(place->second.string(), " and ", path.string(), " are named alike");
  }
  if (named.empty()) throw Error(folder.string(), ": there are no pictures here");
  return named;
}

std::set<std::int32_t> colours_in(const std::vector<std::pair<std::string, std::string>>& pairs) {
  std::set<std::int32_t> all;
  std::mutex adding;
  parallel_for(std::ssize(pairs), [&](Index i) {
    Tensor<std::int32_t> colours = read_mask_colours(pairs[i].second);
    std::int32_t* const end = std::unique(colours.data(), colours.data() + colours.size());
    const std::set<std::int32_t> own{colours.data(), end};
    const std::scoped_lock lock{adding};
    all.insert(own.begin(), own.end());
    if (own.size() > max_mask_colours / 4 || all.size() > max_mask_colours)
      throw Error(pairs[i].second, ": it has ", own.size(), " colours, and a mask may have ", max_mask_colours / 4,
                  " and all together ", max_mask_colours,
                  ". If its edges were smoothed, save it again without that");
  });
  return all;
}

}  // namespace

Scenes read_scenes(const std::filesystem::path& images, const std::filesystem::path& masks,
                   const std::string& ignored) {
  const auto mask_files = pictures_by_name(masks);
  const auto pairs = std::make_shared<std::vector<std::pair<std::string, std::string>>>();
  for (const auto& [name, path] : pictures_by_name(images)) {
    if (!mask_files.contains(name))
      throw Error(path.string(), ": there is no mask of that name in ", masks.string());
    pairs->emplace_back(path, mask_files.at(name));
  }
  const std::set<std::int32_t> found = colours_in(*pairs);
  std::vector<std::int32_t> colours{std::from_range, found};
  std::ranges::stable_sort(colours, {}, [](std::int32_t colour) { return std::abs(colour); });

  Scenes scenes{.size = std::ssize(*pairs)};
  std::map<std::int32_t, std::int16_t> labels;
  for (const std::int32_t colour : colours) {
    const std::string name = name_of_colour(colour);
    if (name != ignored && !std::ranges::contains(scenes.classes, name)) scenes.classes.push_back(name);
    labels[colour] =
        name == ignored
            ? unlabelled
            : static_cast<std::int16_t>(std::ranges::find(scenes.classes, name) - scenes.classes.begin());
  }
  scenes.read = [pairs, labels](Index index) {
    const auto& [image, mask] = (*pairs)[index];
    const Tensor<std::int32_t> pixels = read_mask_colours(mask);
    Scene scene{read_picture(image), Mask{pixels.shape()}};
    if (pixels.shape() != Shape{scene.image.rows(), scene.image.shape().width()})
      throw Error(mask, " is ", pixels.shape(), ", but ", image, " is ", scene.image.rows(), "x",
                  scene.image.shape().width());
    files::naming(mask, [&] {
      std::ranges::transform(pixels.values(), scene.mask.data(),
                             [&](std::int32_t colour) { return labels.at(colour); });
    });
    return scene;
  };
  return scenes;
}

Tensor<float> colour_map(const Mask& mask) {
  Tensor<float> image{Shape{mask.rows(), mask.cols(), 3}};
  for (Index pixel = 0; pixel < mask.size(); ++pixel) paint_class(mask[pixel], {&image[3 * pixel], 3});
  return image;
}

void write_mask(const std::filesystem::path& path, const Mask& mask, const std::vector<std::string>& classes) {
  Tensor<float> palette(std::ssize(classes) + 1, 3);  // the first is for unlabelled pixels
  for (Index k = 0; k < std::ssize(classes); ++k) {
    const std::optional<std::int32_t> colour = colour_named(classes[k]);
    paint_class(k, palette.view().row(k + 1));
    for (int c = 0; c < 3 && colour; ++c)
      palette(k + 1, c) = static_cast<float>(*colour >> (16 - 8 * c) & 255) / 255;
  }
  const Index channels = (map(palette).rowwise().minCoeff() == map(palette).rowwise().maxCoeff()).all() ? 1 : 3;
  Tensor<float> image{Shape{mask.rows(), mask.cols(), channels}};
  for (Index pixel = 0, pixels = mask.size(); pixel < pixels; ++pixel) {
    if (mask[pixel] < unlabelled || mask[pixel] >= std::ssize(classes))
      throw Error("the mask has label ", mask[pixel], ", but there are ", classes.size(), " class names");
    std::copy_n(&palette[3 * (Index{mask[pixel]} + 1)], channels, &image[pixel * channels]);
  }
  write_png(path, image);
}

}  // namespace celm
