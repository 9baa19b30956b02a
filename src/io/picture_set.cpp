#include <algorithm>
#include <cmath>
#include <map>

#include "files/file_error.hpp"
#include "io/depth.hpp"
#include "io/parts.hpp"
#include "io/picture_set.hpp"
#include "io/raster.hpp"
#include "io/sample_store.hpp"

namespace celm::io {
namespace {

using Files = std::span<const PictureFile>;

/// Calls task(i, picture) on celm's threads, and returns each file's error or "". Fewer threads take large files,
/// which decode to some 40 times their size.
template <class Task>
std::vector<std::string> decode_each(Files some, const Shape& wanted, const Task& task) {
  std::uintmax_t largest = 1;
  for (const PictureFile& file : some) {
    std::error_code missing;
    if (const auto size = std::filesystem::file_size(file.path, missing); !missing)
      largest = std::max(largest, size);
  }
  const ThreadLimit limit{static_cast<int>(
      std::min<std::uintmax_t>(std::max<std::uintmax_t>(40'000'000 / largest, 4), thread_count()))};
  std::vector<std::string> errors(some.size());
  parallel_for(std::ssize(some), [&](Index i) {
    try {
      files::naming(some[i].path, [&] {
        Raster raster = decode_file(some[i].path, some[i].crop ? std::nullopt : std::optional{wanted});
        raster.picture.crop = some[i].crop;
        task(i, raster.picture);
      });
    } catch (const Error& error) {
      errors[i] = error.what();
    }
  });
  return errors;
}

/// The median height and width of pictures from across the list, shrunk if need be to `limit`, or else to the area
/// of 64x64.
Shape typical_size(Files all, const std::optional<Shape>& limit) {
  const Shape largest = limit.value_or(Shape{64, 64});
  const Index count = std::min<Index>(std::ssize(all), 15);
  std::vector<PictureFile> some;
  for (Index i = 0; i < count; ++i) some.push_back(all[(2 * i + 1) * std::ssize(all) / (2 * count)]);
  std::vector<Shape> shapes(count);
  decode_each(some, largest, [&](Index i, const Picture& picture) { shapes[i] = picture.shape(); });
  std::erase(shapes, Shape{});
  if (shapes.empty()) shapes.push_back(largest);
  const auto median = [&](Index axis) {
    std::ranges::sort(shapes, {}, [&](const Shape& shape) { return shape[axis]; });
    return static_cast<double>(shapes[shapes.size() / 2][axis]);
  };
  const double scale = std::min(std::sqrt(static_cast<double>(largest.size()) / (median(0) * median(1))), 1.0);
  if (limit && scale < 1) return *limit;
  return {std::lround(std::max(scale * median(0), 1.0)), std::lround(std::max(scale * median(1), 1.0))};
}

/// Pairs the pictures with any depth maps, and returns the samples' shape. Where the options leave it open, that
/// has colour.
Shape plan_samples(std::vector<PictureFile>& files, const ReadOptions& options) {
  const bool has_channels = options.shape && options.shape->rank() != 2;
  if (!has_channels) pair_with_depth(files);
  if (has_channels && options.shape->rank() == 3 && options.shape->channels() == 4) require_depth(files);
  const bool has_depth = !files.empty() && !files.front().depth.empty();
  if (has_depth && !has_channels)
    options.remark("read ", files.size(),
                   " pictures with their depth maps as a fourth channel, which models of two modalities such as "
                   "cspmpr-elm make the most of");
  const Shape size = options.shape ? *options.shape : typical_size(files, options.largest);
  if (has_channels && !has_depth) require_picture_shape(size);
  Picture::require_size(size.height(), size.width());
  return has_channels ? size : Shape{size.height(), size.width(), has_depth ? 4 : 3};
}

Tensor<float> sample_of(const PictureFile& file, const Picture& picture, const Shape& shape) {
  if (file.depth.empty()) return render(picture, shape);
  if (file.crop) throw Error("a picture with a depth map cannot be cropped");
  return with_depth(render(picture, {shape.height(), shape.width(), 3}), file.depth);
}

/// In 16 bits, and with one channel if it has no colour. Resizing may leave white a little over 1.
SampleStore::Values packed(const Tensor<float>& image) {
  SampleStore::Values values(image.size());
  std::ranges::transform(image.values(), values.begin(), [](float value) {
    return static_cast<std::uint16_t>(static_cast<int>(131070 * std::min(value, 1.0F) + 1) / 2);
  });
  if (image.shape().channels() != 3) return values;
  SampleStore::Values grey(values.size() / 3);
  for (std::size_t i = 0; i < grey.size(); ++i) {
    grey[i] = values[3 * i];
    if (values[3 * i + 1] != grey[i] || values[3 * i + 2] != grey[i]) return values;
  }
  return grey;
}

Source as_source(const std::shared_ptr<const SampleStore>& store, Index count, const Shape& shape) {
  return {count, shape, [store](Indices indices, auto out) {
            SampleStore::Values scratch;
            for (Index i = 0; i < out.size; ++i) {
              const auto stored = store->read(indices[i], scratch);
              const auto sample = out.sample(i);
              convert_sample(stored, sample, indices[i]);
              for (Index k = std::ssize(sample) - 1; k > 0 && stored.size() < sample.size(); --k)
                sample[k] = sample[k / 3];
            }
          }};
}

Dataset describe(const Source& samples, const std::vector<const PictureFile*>& kept, const ReadOptions& options) {
  std::vector<std::string> labels;
  Tensor<double> targets(samples.size(), std::ssize(kept.front()->targets));
  std::vector<double> weights;
  std::vector<std::pair<bool, std::string_view>> groups;  // crops of one picture belong together
  const auto paths = std::make_shared<std::vector<std::string>>();
  for (const PictureFile* file : kept) {
    std::ranges::copy(file->targets, targets.view().row(std::ssize(labels)).begin());
    labels.push_back(file->label);
    paths->push_back(file->path);
    if (file->weight) weights.push_back(*file->weight);
    groups.emplace_back(file->group.empty(), file->group.empty() ? file->path : file->group);
  }
  Dataset data = targets.size() > 0 ? Dataset::with_targets(samples, std::move(targets), *options.targets)
                                    : Dataset::named(samples, labels);
  data.origin = [paths](Index i) { return (*paths)[i]; };
  data.weights = std::move(weights);
  data.groups = number_alike(groups);
  if (data.groups == first_indices(data.size())) data.groups = {};
  return data;
}

}  // namespace

Dataset read_picture_set(std::vector<PictureFile> files, const ReadOptions& options) {
  Shape shape = plan_samples(files, options);
  const bool may_turn_grey = shape.channels() == 3 && (!options.shape || options.shape->rank() == 2);
  const auto [begin, end] = share_of(std::ssize(files), options.team);
  if (begin == end) return {};
  files.resize(end);
  files.erase(files.begin(), files.begin() + begin);

  const auto store =
      std::make_shared<SampleStore>(options.memory > 0 ? options.memory / 32 : available_memory() / 8);
  std::vector<const PictureFile*> kept;
  bool has_colour = false;
  const Index step = thread_count() * std::clamp<Index>((Index{1} << 20) / shape.size(), 1, 256);
  for (Index first = 0; first < std::ssize(files); first += step) {
    if (options.progress)
      options.progress("reading", static_cast<double>(first) / static_cast<double>(files.size()));
    const Files some = Files{files}.subspan(first, std::min(step, std::ssize(files) - first));
    std::vector<SampleStore::Values> images(some.size());
    const auto errors = decode_each(some, shape, [&](Index i, const Picture& picture) {
      images[i] = packed(sample_of(some[i], picture, shape));
    });
    for (std::size_t i = 0; i < some.size(); ++i) {
      if (!errors[i].empty()) {
        if (!options.skips_bad) throw Error(errors[i], "; --skip-bad leaves such files out");
        options.remark("left out ", errors[i]);
        continue;
      }
      has_colour = has_colour || std::ssize(images[i]) > shape.height() * shape.width();
      store->append(std::move(images[i]));
      kept.push_back(&some[i]);
    }
  }
  if (kept.empty()) throw Error("none of the ", files.size(), " pictures could be read");
  if (may_turn_grey && !has_colour) shape = {shape.height(), shape.width(), 1};
  return describe(as_source(store, std::ssize(kept), shape), kept, options);
}

}  // namespace celm::io
