// Makes a fitted model smaller and faster without changing its outputs. Only src/models/ includes this.

#pragma once

#include <celm/filters/given.hpp>
#include <celm/layers/average.hpp>
#include <celm/layers/convolution.hpp>
#include <celm/layers/kernel.hpp>
#include <celm/layers/landmarks.hpp>
#include <celm/layers/power.hpp>
#include <celm/layers/random_dense.hpp>
#include <celm/models/trained_model.hpp>
#include <celm/solvers/pruning.hpp>

namespace celm::detail {

inline bool keeps_channels_apart(const Layer& layer) {
  const std::optional<backend::Operation> operation = layer.operation();
  if (!operation) return layer.as<Power>() != nullptr;
  const auto* rectify = std::get_if<backend::Rectify>(&*operation);
  return rectify != nullptr ? rectify->sides == 1 : !std::holds_alternative<backend::Convolve>(*operation);
}

/// The layers, with edit(layer) in place of the last one that `passes` does not accept. Empty if the edit is.
template <class Passes, class Edit>
std::optional<Layer> with_last_edited(const Layer& layer, const Passes& passes, const Edit& edit) {
  if (const auto* average = layer.as<Average>()) {
    const std::optional<Layer> inner = with_last_edited(average->layers, passes, edit);
    if (!inner) return std::nullopt;
    Average result = *average;
    result.layers = *inner->as<Sequential>();
    return result;
  }
  if (layer.as<Sequential>() == nullptr) return edit(layer);
  Sequential result = *layer.as<Sequential>();
  const auto last = std::find_if_not(result.layers.rbegin(), result.layers.rend(), passes);
  const std::optional<Layer> edited =
      last == result.layers.rend() ? std::nullopt : with_last_edited(*last, passes, edit);
  if (!edited) return std::nullopt;
  *last = *edited;
  return result;
}

inline void keep_rows(Indices rows, std::initializer_list<Weights*> all) {
  for (Weights* weights : all) {
    if (!weights->empty())
      *weights = weights->is_double() ? Weights{weights->as<double>().pick(rows)}
                                      : Weights{weights->as<float>().pick(rows)};
  }
}

/// A layer that makes only those of its channels, if it can.
inline std::optional<Layer> with_channels(const Layer& layer, Indices kept) {
  if (const auto* convolution = layer.as<Convolution>()) {
    Convolution result = *convolution;
    keep_rows(kept, {&result.weights, &result.bias});
    result.filters = GivenFilters{result.weights};
    return result;
  }
  if (const auto* dense = layer.as<RandomDense>(); dense != nullptr && dense->nodes != Nodes::complex) {
    RandomDense result = *dense;
    keep_rows(kept, {&result.weights, &result.bias});
    result.hidden = std::ssize(kept);
    return result;
  }
  if (const auto* landmarks = layer.as<Landmarks>(); landmarks != nullptr && !landmarks->nystrom) {
    Landmarks result = *landmarks;
    keep_rows(kept, {&result.weights, &result.bias});
    result.count = std::ssize(kept);
    return result;
  }
  if (const auto* kernel = layer.as<Kernel>(); kernel != nullptr && kernel->mixing.empty()) {
    Kernel result = *kernel;
    keep_rows(kept, {&result.landmarks});
    result.count = std::ssize(kept);
    return result;
  }
  return std::nullopt;
}

/// Takes the nodes or filters that the head gives no weight out of the layers.
inline void drop_unused_channels(TrainedModel& model, const Context& context) {
  const Shape shape = model.layers.output_shape(model.input);
  const auto columns = Tensor<double>::from_transposed(model.head.weights.as<double>().view());
  std::vector<Index> kept = first_indices(channels_of(shape));
  const std::vector<Index> places = first_indices(shape.size() / channels_of(shape));
  std::erase_if(kept, [&](Index channel) {
    return (map(columns.pick(columns_at(shape, Indices{&channel, 1}, places))) == 0).all();
  });
  if (kept.empty() || std::ssize(kept) == channels_of(shape)) return;

  const auto smaller = with_last_edited(model.layers, keeps_channels_apart,
                                        [&](const Layer& last) { return with_channels(last, kept); });
  if (!smaller) return context.remark("the last layer cannot leave out outputs, so the model is no smaller");
  context.remark("kept ", kept.size(), " of ", channels_of(shape), shape.rank() == 1 ? " nodes" : " filters");
  std::vector<Index> used = columns_at(shape, kept, places);
  std::ranges::sort(used);
  auto weights = Tensor<double>::from_transposed(columns.pick(used).view());
  model.head.weights =
      model.head.weights.is_double() ? Weights{std::move(weights)} : Weights{weights.cast<float>()};
  model.layers = *smaller;
}

/// Moves the mixing of a last `Kernel` into the head, which saves the square of its landmarks in each prediction.
inline void fold_mixing(TrainedModel& model, const Context& context) {
  const auto fold = [&](const Layer& last) -> std::optional<Layer> {
    if (last.as<Kernel>() == nullptr || last.as<Kernel>()->mixing.empty()) return std::nullopt;
    Kernel plain = *last.as<Kernel>();
    model.head.weights = context.keep(
        backend::product<double>(model.head.weights.as<double>(), std::exchange(plain.mixing, {}).as<double>()));
    return plain;
  };
  model.layers =
      with_last_edited(model.layers, [](const Layer& /*layer*/) { return false; }, fold).value_or(model.layers);
}

}  // namespace celm::detail
