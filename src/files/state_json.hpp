// The training state's part of a model file.

#pragma once

#include <string>
#include <vector>

#include <celm/models/training_state.hpp>

#include "files/safetensors.hpp"

namespace celm::files {

void add_state(const TrainingState& state, Container& container);
TrainingState read_state(const Container& container, const Registry& registry);

/// A list of numbers is kept as a tensor of doubles, unless it is empty.
template <class Number>
void add_list(const std::string& name, const std::vector<Number>& list, Container& container) {
  if (!list.empty())
    container.tensors[name] = Tensor<double>::from(MatrixView<const Number>{list.data(), std::ssize(list), 1})
                                  .reshaped({std::ssize(list)});
}

template <class Number>
std::vector<Number> read_list(const std::string& name, const Container& container) {
  if (!container.tensors.contains(name)) return {};
  const std::span<const double> values = container.tensors.at(name).as<double>().values();
  if (std::integral<Number> && std::ranges::any_of(values, [](double value) { return std::abs(value) > 0x1p53; }))
    throw Error("it is damaged: ", name, " is out of range");
  return {std::from_range, values};
}

}  // namespace celm::files
