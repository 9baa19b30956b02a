#include <algorithm>
#include <cmath>

#include <celm/layers/resize.hpp>

#include "report/drawings.hpp"

namespace celm {
namespace {

using Images = std::vector<Tensor<float>>;

Tensor<float> white_sheet(Index height, Index width) {
  Tensor<float> sheet{Shape{height, width, 3}};
  map(sheet) = 1;
  return sheet;
}

/// Images of one size in a line, each pixel drawn as a square.
Tensor<float> line_of(std::span<const Tensor<float>> images, Index least_side) {
  constexpr Index gap = 4;
  const Shape& shape = images.front().shape();
  const Index zoom = divide_up(least_side, std::max(shape.height(), shape.width()));
  const Index pitch = zoom * shape.width() + gap;
  Tensor<float> line = white_sheet(zoom * shape.height() + gap, std::ssize(images) * pitch);
  for (Index k = 0; k < std::ssize(images); ++k) {
    for (Index y = 0; y < zoom * shape.height(); ++y) {
      for (Index x = 0; x < zoom * shape.width(); ++x)
        std::copy_n(&images[k](y / zoom, x / zoom * 3), 3, &line(y + gap / 2, (k * pitch + x + gap / 2) * 3));
    }
  }
  return line;
}

Tensor<float> drawn_filter(std::span<const float> weights, const Shape& shape) {
  auto pixels = Tensor<float>::from(
      MatrixView<const float>{weights.data(), shape.height() * shape.width(), shape.channels()});
  if (shape.channels() != 3) {
    Index strongest = 0;
    map(pixels).square().colwise().sum().maxCoeff(&strongest);
    pixels = Tensor<float>::from(pixels.view().col_range(strongest, 1));
  }
  map(pixels) = 0.5F + map(pixels) / (2.001F * map(pixels).abs().maxCoeff() + std::numeric_limits<float>::min());
  return report::displayed(pixels.values(), {shape.height(), shape.width(), pixels.cols()});
}

void draw_convolutions(const Record& record, Images& sheets) {
  constexpr Index per_line = 16;
  if (record.type == "convolution" && record.state.contains("weights") &&
      record.state.at("weights").shape()[1] > 1) {
    const Batch<const float> filters = record.state.at("weights").as<float>().batch().range(0, 256);
    Images lines;
    for (Index first = 0; first < filters.size; first += per_line) {
      Images line;
      for (Index f = first; f < std::min(first + per_line, filters.size); ++f)
        line.push_back(drawn_filter(filters.sample(f), filters.shape));
      lines.push_back(line_of(line, 30));
    }
    sheets.push_back(stack_images(lines));
  }
  for (const auto& group : record.parts) {
    for (const Record& part : group.second) draw_convolutions(part, sheets);
  }
}

}  // namespace

Source report::as_seen(const TrainedModel& model, const Source& samples) {
  require_image(samples.shape(), "a picture of the samples");
  const Layer* first = &model.layers;
  while (first->as<Sequential>() != nullptr && !first->as<Sequential>()->layers.empty())
    first = &first->as<Sequential>()->layers.front();
  return first->as<Resize>() != nullptr ? samples.through(*first) : samples;
}

Tensor<float> report::displayed(std::span<const float> values, const Shape& shape) {
  const auto pixels = map(MatrixView<const float>{values.data(), shape.height() * shape.width(), shape.channels()});
  Tensor<float> image(pixels.rows(), 3);
  for (Index c = 0; c < 3; ++c) {
    if (shape.channels() == 3 || shape.channels() == 4) {
      map(image).col(c) = pixels.col(c);
    } else {
      map(image).col(c) = pixels.rowwise().mean();
    }
  }
  const float low = std::min(map(image).minCoeff(), 0.0F);
  map(image) = (map(image) - low) / (std::max(map(image).maxCoeff(), 1.0F) - low);
  return std::move(image).reshaped({shape.height(), shape.width(), 3});
}

Tensor<float> stack_images(const Images& images) {
  Index height = 0;
  Index width = 0;
  for (const Tensor<float>& image : images) {
    if (image.shape().rank() != 3 || image.shape().channels() != 3)
      throw Error("only RGB images can be stacked, not ", image.shape());
    height += image.rows();
    width = std::max(width, image.shape().width());
  }
  Tensor<float> sheet = white_sheet(height, width);
  Index top = 0;
  for (const Tensor<float>& image : images)
    copy(image.view(), sheet.view().row_range(std::exchange(top, top + image.rows()), image.rows()));
  return sheet;
}

Images draw_filters(const Layer& layers) {
  Images sheets;
  draw_convolutions(layers.record(), sheets);
  return sheets;
}

Tensor<float> draw_inputs(const TrainedModel& model, const Dataset& data) {
  data.validate();
  const Source seen = report::as_seen(model, data.samples);
  std::vector<std::vector<Index>> members(data.has_targets() ? 1 : std::min<std::size_t>(data.classes.size(), 40));
  for (Index i = 0; i < data.size(); ++i) {
    if (const Index line = data.has_targets() ? 0 : data.labels[i]; line < std::ssize(members))
      members[line].push_back(i);
  }
  Images lines;
  for (const std::vector<Index>& all : members) {
    const std::size_t count = std::min<std::size_t>(all.size(), 16);
    Images line;
    for (std::size_t k = 0; k < count; ++k)
      line.push_back(
          report::displayed(seen.gather(Indices{all}.subspan(k * all.size() / count, 1)).values(), seen.shape()));
    if (count > 0) lines.push_back(line_of(line, 64));
  }
  return stack_images(lines);
}

}  // namespace celm
