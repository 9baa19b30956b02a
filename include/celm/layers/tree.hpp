#pragma once

#include <celm/core/eigen.hpp>
#include <celm/eval/metrics.hpp>
#include <celm/layers/ridge.hpp>
#include <celm/layers/sequential.hpp>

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

  void fit(const Dataset& input, const Context& context);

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
  Index grow(const Dataset& data, Index level, std::vector<float>& table, const Context& context);

  /// The nearer centroid c has the larger c . x - |c|^2 / 2.
  Layer split_node(const Layer& features, const Dataset& data, std::array<Index, 2> classes) const;
};

extern template Layer::Layer(Tree);

}  // namespace celm
