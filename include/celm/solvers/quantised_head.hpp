#pragma once

#include <format>

#include <celm/core/context.hpp>
#include <celm/core/quantised.hpp>
#include <celm/data/sampling.hpp>
#include <celm/solvers/affine.hpp>
#include <celm/solvers/principal.hpp>

namespace celm {
namespace detail {

/// Rounds one weight after another, each so as to undo the error that the earlier ones have left in the outputs of
/// some samples (greedy path following, Lybrand and Saab 2021). `columns` has each feature's centred values in a
/// row.
inline void round_with_feedback(std::span<float> weights, const Tensor<float>& columns) {
  const float step = step_of(weights);
  const float damping = map(columns).square().sum() / static_cast<float>(10 * columns.rows()) + 1e-30F;
  Tensor<float> errors(1, columns.cols());
  for (Index j = 0; j < columns.rows(); ++j) {
    const auto feature = map(columns.view().row(j));
    const bool stays = weights[j] == 0 || std::abs(weights[j]) >= max_level * step;  // pruned, or sets the step
    const float wish = stays ? 0 : (feature * map(errors.values())).sum() / (feature.square().sum() + damping);
    const float rounded = step * level_of(weights[j] + wish, step);
    map(errors.values()) += (std::exchange(weights[j], rounded) - rounded) * feature;
  }
}

/// Each row at 256 levels from its least to its largest value, as the integer kernels see it.
inline Tensor<float> in_byte_steps(Tensor<float> rows) {
  for (Index i = 0; i < rows.rows(); ++i) {
    auto row = map(rows.view().row(i));
    const float low = row.minCoeff();
    const float step = (row.maxCoeff() - low) / 255;
    if (step > 0) row = low + step * ((row - low) / step).round();
  }
  return rows;
}

}  // namespace detail

/// A classifier's head with quantised weights, which also multiplies in 8 bits. If that would move other samples'
/// scores by more than 0.04, where a right class has 1, the head is returned as it is, with a remark.
inline Affine quantised_head(const Affine& head, const Source& features, const Context& context) {
  const std::vector<Index> rows = random_indices(features.size(), 768, context.random());
  const Indices checked = Indices{rows}.last(divide_up(std::ssize(rows), 3));
  Tensor<float> sample =
      features.gather(Indices{rows}.first(std::max<std::size_t>(rows.size() - checked.size(), 1)));
  const Tensor<float> mean = remove_column_means(sample);
  const auto columns = Tensor<float>::from_transposed(sample.view());

  Tensor<float> weights = head.weights.as<float>();
  parallel_for(weights.rows(), [&](Index k) { detail::round_with_feedback(weights.view().row(k), columns); });
  Tensor<float> change = head.weights.as<float>();
  map(change) -= map(weights);
  Tensor<float> bias = head.bias.empty() ? Tensor<float>{Shape{weights.rows()}} : head.bias.as<float>();
  backend::multiply<float>(change, backend::transposed(mean), bias.view(), backend::Store::add);

  // The features are rounded here, as this CPU may multiply in floats and the model's next one in bytes.
  Affine result{.weights = std::move(weights), .bias = std::move(bias)};
  const Tensor<float> others = features.gather(checked);
  const auto scores = [](const Affine& one, const Source& inputs) { return inputs.through(one).gather(); };
  const double moved =
      std::sqrt((map(scores(result, detail::in_byte_steps(others))) - map(scores(head, others))).square().mean());
  result.rounded = true;
  if (moved <= 0.04) return result;
  context.remark("the last weights stay floats, as 8 bits would move the scores by ", std::format("{:.2}", moved));
  return head;
}

}  // namespace celm
