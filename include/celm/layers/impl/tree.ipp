#include <celm/layers/tree.hpp>
#include <celm/solvers/hold_out.hpp>
#include <celm/solvers/problem.hpp>

namespace celm {

void Tree::fit(const Dataset& input, const Context& context) {
  input.require_labels(name);
  nodes.clear();
  std::vector<float> table;
  grow(input.subset(fitting_rows(input, context)), 1, table, context.quiet());
  children = Tensor<float>::from(MatrixView<const float>{table.data(), std::ssize(nodes), outputs});
}

Index Tree::grow(const Dataset& data, Index level, std::vector<float>& table, const Context& context) {
  std::vector<Index> sizes(data.classes.size());
  for (const Index label : data.labels) ++sizes[label];
  std::vector<Index> ranked = first_indices(std::ssize(sizes));
  std::ranges::stable_sort(ranked, std::greater{}, [&](Index k) { return sizes[k]; });
  const bool is_pure = static_cast<double>(sizes[ranked[0]]) >= purity * static_cast<double>(data.size());
  if (level > 1 && (level > depth || is_pure || data.size() < least)) return -1 - ranked[0];

  Layer node = Sequential{layers, Ridge{outputs}};
  Parts parts = parts_by(fit_scores(node, data, context));
  if (parts.size() == 1 && level > 1) {
    node = split_node(node.as<Sequential>()->layers.front(), data, {ranked[0], ranked[1]});
    parts = parts_by(data.samples.through(node).gather());
    if (parts.size() == 1) return -1 - ranked[0];
  }
  const Index place = std::ssize(nodes);
  nodes.push_back(node);
  for (Index k = 0; k < outputs; ++k) table.push_back(static_cast<float>(-1 - k));
  for (const auto& [k, rows] : parts) {
    const Index child = grow(data.subset(rows), level + 1, table, context.part(k));
    table[place * outputs + k] = static_cast<float>(child);
  }
  return place;
}

Layer Tree::split_node(const Layer& features, const Dataset& data, std::array<Index, 2> classes) const {
  const Problem problem = Problem::of(data.through(features));
  Tensor<float> weights(outputs, problem.width());
  Tensor<float> bias{Shape{outputs}};
  map(bias) = -1e30F;
  for (const Index k : classes) {
    std::vector<Index> rows = first_indices(data.size());
    std::erase_if(rows, [&](Index row) { return data.labels[row] != k; });
    copy(problem.weighted_mean(problem.features, rows).view(), weights.view().row_range(k, 1));
    bias[k] = -map(weights).row(k).square().sum() / 2;
  }
  return Sequential{features, Ridge{outputs, std::move(weights), std::move(bias)}};
}

}  // namespace celm
