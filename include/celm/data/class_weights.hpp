#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include <celm/core/spelling.hpp>
#include <celm/data/dataset.hpp>

namespace celm {

/// Multiplies the weights of the named classes' samples.
inline Dataset weigh_classes(Dataset data, const std::map<std::string, double>& factors) {
  data.require_labels("weighing classes");
  std::vector<double> by_label(data.classes.size(), 1);
  for (const auto& [name, factor] : factors) {
    const auto found = std::ranges::find(data.classes, name);
    if (found == data.classes.end())
      throw UsageError("there is no class '", name, "' to weigh", suggestion(name, data.classes));
    if (factor < 0 || !std::isfinite(factor))
      throw UsageError("class '", name, "' has weight ", factor, ", but it must be finite and not negative");
    by_label[found - data.classes.begin()] = factor;
  }
  std::vector<double>& weights = data.weights.edit();
  weights.resize(data.size(), 1);
  for (Index i = 0; i < data.size(); ++i) weights[i] *= by_label[data.labels[i]];
  return data;
}

/// Gives every class the same total weight, and keeps the sum of all.
inline Dataset balance_classes(const Dataset& data) {
  data.require_labels("weighing classes");
  std::map<std::string, double> factors;
  double total = 0;
  for (Index i = 0; i < data.size(); ++i) {
    if (data.weight(i) > 0) factors[data.classes[data.labels[i]]] += data.weight(i);
    total += data.weight(i);
  }
  for (auto& entry : factors) entry.second = total / static_cast<double>(factors.size()) / entry.second;
  return weigh_classes(data, factors);
}

}  // namespace celm
