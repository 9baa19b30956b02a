#include <map>
#include <regex>
#include <set>

#include <celm/core/eigen.hpp>
#include <celm/data/pictures.hpp>

#include "io/depth.hpp"
#include "io/parts.hpp"
#include "io/raster.hpp"

namespace celm::io {
namespace {

enum class Modality { colour, depth, mask };

/// What a file shows, and the rest of its path: what its partners have in common with it.
std::pair<Modality, std::string> modality_of(const PictureFile& file) {
  static const std::regex word{"[-_. ]?(depth|mask|rgb|colou?r)s?[-_. ]?"};
  const fs::path path{lower_case(file.path)};
  const std::string name = path.parent_path().filename() / path.stem();
  Modality modality = Modality::colour;
  for (std::sregex_iterator found{name.begin(), name.end(), word}; found != std::sregex_iterator{}; ++found) {
    // A folder counts only if the word is its whole name, and is not that of the class. One of masks must lie
    // beside one of depths.
    const bool is_folder = name.find('/', found->position()) != std::string::npos;
    if (is_folder && (!name.starts_with(found->str() + '/') || found->str() == lower_case(file.label))) continue;
    if (is_folder && (*found)[1] == "mask" && !exists(fs::path{file.path}.parent_path() / "../depth")) continue;
    modality = (*found)[1] == "mask" ? Modality::mask : Modality::colour;
    if ((*found)[1] == "depth") modality = Modality::depth;
  }
  std::string rest = std::regex_replace(name, word, "");
  std::erase_if(rest, [](char letter) { return letter == '_' || letter == '-'; });
  return {modality, concat(file.label, '/', path.parent_path().parent_path().string(), '/', rest)};
}

bool mentions_depth(const PictureFile& file) { return lower_case(file.path).contains("depth"); }

/// The colour pictures among `files`, each with its depth map among `candidates` if there is one.
std::vector<PictureFile> paired(const std::vector<PictureFile>& files, const std::vector<PictureFile>& candidates) {
  std::map<std::string, std::string> maps;
  for (const PictureFile& file : candidates) {
    if (const auto [modality, rest] = modality_of(file); modality == Modality::depth) maps[rest] = file.path;
  }
  std::vector<PictureFile> pairs;
  for (const PictureFile& file : files) {
    if (const auto [modality, rest] = modality_of(file); modality == Modality::colour)
      pairs.emplace_back(file).depth = maps[rest];
  }
  return pairs;
}

void require_all_paired(const std::vector<PictureFile>& pairs) {
  if (pairs.empty()) throw Error("there are depth maps or masks, but no colour pictures");
  const auto single = std::ranges::find(pairs, "", &PictureFile::depth);
  if (single != pairs.end())
    throw Error(single->path, ": there is no depth map for it, with the same name and the word 'depth'");
}

/// `sums` has two channels: the depth times how much of the pixel is known, and that share. What is not known comes
/// from the same at half the size.
Tensor<float> filled(const Tensor<float>& sums) {
  const Shape& shape = sums.shape();
  const auto pixels = map(MatrixView<const float>{sums.data(), sums.size() / 2, 2});
  Tensor<float> depth{Shape{shape.height(), shape.width(), 1}};
  const bool has_holes = pixels.col(1).minCoeff() < 1e-3F && depth.size() > 1;
  if (has_holes) {
    const Tensor<float> coarse =
        filled(conform(sums.values(), shape, {divide_up(shape.height(), 2), divide_up(shape.width(), 2), 2}));
    depth = conform(coarse.values(), coarse.shape(), depth.shape());
  }
  for (Index i = 0; i < depth.size(); ++i)
    depth[i] = pixels(i, 1) >= (has_holes ? 1e-3F : 1e-30F) ? pixels(i, 0) / pixels(i, 1) : depth[i];
  return depth;
}

}  // namespace

void pair_with_depth(std::vector<PictureFile>& files) {
  if (std::ranges::none_of(files, mentions_depth)) return;
  std::vector<PictureFile> pairs = paired(files, files);
  if (2 * std::ranges::count(pairs, "", &PictureFile::depth) >= std::ssize(pairs)) return;
  require_all_paired(pairs);
  files = std::move(pairs);
}

void require_depth(std::vector<PictureFile>& files) {
  std::vector<PictureFile> candidates = files;
  std::set<std::pair<fs::path, std::string>> folders;
  for (const PictureFile& file : files) {
    if (!folders.emplace(fs::path{file.path}.parent_path(), file.label).second) continue;
    const fs::path own = fs::path{file.path}.parent_path();
    for (const fs::path& folder : {own, own.parent_path() / "depth"}) {
      if (!is_directory(fs::absolute(folder / "."))) continue;
      for (const fs::path& other : visible_entries(fs::absolute(folder / ".")))
        candidates.push_back({folder / other.filename(), file.label});
    }
  }
  std::erase_if(candidates,
                [](const PictureFile& file) { return !mentions_depth(file) || !is_picture(file.path); });
  files = paired(files, candidates);
  require_all_paired(files);
}

Tensor<float> with_depth(const Tensor<float>& colours, const std::string& depth_file) {
  const Tensor<float> stored = read_picture(depth_file);
  const Index channels = stored.shape().channels();
  Tensor<float> sums{Shape{stored.rows(), stored.shape().width(), 2}};
  for (Index i = 0, pixels = sums.size() / 2; i < pixels; ++i) {
    if (channels == 3 && stored[3 * i] != stored[3 * i + 1])
      throw Error(depth_file, ": it is in colour, and a depth map must be grey");
    sums[2 * i] = stored[i * channels];
    sums[2 * i + 1] = stored[i * channels] > 0 ? 1 : 0;
  }
  const Shape& shape = colours.shape();
  const Tensor<float> depth = filled(conform(sums.values(), sums.shape(), {shape.height(), shape.width(), 2}));
  Tensor<float> both(depth.size(), 4);
  copy(MatrixView<const float>{colours.data(), depth.size(), 3}, both.view());
  copy(MatrixView<const float>{depth.data(), depth.size(), 1}, both.view().col_range(3, 1));
  return std::move(both).reshaped({shape.height(), shape.width(), 4});
}

}  // namespace celm::io
