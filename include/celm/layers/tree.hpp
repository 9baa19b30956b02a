#pragma once

#include <celm/layers/ridge.hpp>
#include <celm/layers/sequential.hpp>
#include <celm/solvers/hold_out.hpp>

namespace celm {

/// A neural tree, after Martinel et al. (2015). Each node fits fresh `layers` and a `Ridge` to the samples that
/// reach it, and has a child for each class that it predicts. If it sends all of them one way, a split node takes
/// its place: the nearer of the centroids of the two largest classes. A leaf has the commonest class of its
/// samples.
///
/// The output is 2/3 for the leaf's class, plus a third of the root's scores. The tree does not see the rows that
/// the solver holds out.
struct Tree {
  static constexpr std::string_view name = "tree";

  Sequential layers{};
  Index outputs = 2;
  Index depth = 3;
  double purity = 0.999;
  Index least = 10;
  std::vector<Layer> nodes{};  ///< the root first, and each before its children
  Weights children{};          ///< for each node and class: the place of a node, or -1 - the class of a leaf

  void fields(Fields& list) {
    layers.fields(list);
    list.option("outputs", outputs, {2, Dataset::max_classes}, "the number of classes");
    list.option("depth", depth, {1, 16}, "most nodes on the way to a leaf");
    list.option("purity", purity, {0, 1}, "share of one class that makes a leaf");
    list.option("least", least, {2, 1e9}, "fewer samples make a leaf");
    list.parts("nodes", nodes);
    list.state("children", children);
  }

  Shape output_shape(const Shape& input) const {
    layers.output_shape(input);
    return {outputs};
  }

  void fit(const Dataset& input, const Context& context) {
    input.require_labels(name);
    nodes.clear();
    std::vector<float> table;
    grow(input.subset(fitting_rows(input, context)), 1, table, context.quiet());
    children = Tensor<float>::from(MatrixView<const float>{table.data(), std::ssize(nodes), outputs});
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    const Tensor<float>& table = children.expect({std::ssize(nodes), outputs}).as<float>();
    std::vector<std::vector<Index>> waiting(nodes.size());
    waiting.at(0) = first_indices(in.size);
    const auto all = Tensor<T>::from(in.matrix()).reshaped(in.shape.times(in.size));
    for (Index node = 0; node < std::ssize(nodes); ++node) {
      if (waiting[node].empty() && in.size > 0) continue;
      const Tensor<T> scores = nodes[node].applied<T>(all.pick(waiting[node]).batch());
      if (scores.cols() != outputs)
        throw Error("a node of the tree has ", scores.cols(), " outputs, not ", outputs);
      if (node == 0) map(out.matrix()) = map(scores).max(0).min(1) / 3;
      for (Index i = 0; i < scores.rows(); ++i) {
        const auto child = static_cast<Index>(std::clamp(table(node, best_of(scores.view().row(i))), -1e9F, 1e9F));
        if (child < -outputs || child >= std::ssize(nodes) || (child >= 0 && child <= node))
          throw Error("the tree is damaged");
        if (child < 0) {
          out.sample(waiting[node][i])[-1 - child] += T{2} / 3;
        } else {
          waiting[child].push_back(waiting[node][i]);
        }
      }
    }
  }

 private:
  using Parts = std::map<Index, std::vector<Index>>;

  static Parts parts_by(const Tensor<float>& scores) {
    Parts parts;
    for (Index i = 0; i < scores.rows(); ++i) parts[best_of(scores.view().row(i))].push_back(i);
    return parts;
  }

  /// Returns the entry of `children` for these samples.
  Index grow(const Dataset& data, Index level, std::vector<float>& table, const Context& context) {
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

  /// The nearer centroid c has the larger c . x - |c|^2 / 2.
  Layer split_node(const Layer& features, const Dataset& data, std::array<Index, 2> classes) const {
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
};

extern template Layer::Layer(Tree);

}  // namespace celm
