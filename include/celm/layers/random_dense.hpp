#pragma once

#include <numbers>

#include <celm/core/eigen.hpp>
#include <celm/layers/layer.hpp>
#include <celm/solvers/affine.hpp>

namespace celm {

/// The kinds of hidden node, with z = w . x + b.
enum class Nodes {
  additive,     ///< g(z), for uniform w and b
  constrained,  ///< g(z), where two samples of different classes get z = +-gain (Zhu et al. 2014)
  rbf,          ///< exp(-s |x - a|^2), for a sample a and a random width s
  fourier,      ///< sin(z), for Gaussian w and any phase: together they stand for a Gaussian kernel
  polynomial,   ///< (z / 2 gain)^degree
  complex,      ///< sinh(z / 2) for complex w and b, as its real and imaginary parts: two outputs for a node
};

constexpr auto names_of(Nodes) {
  return std::to_array<std::string_view>({"additive", "constrained", "rbf", "fourier", "polynomial", "complex"});
}

/// The options that a model with such a layer passes on.
inline void list_node_options(Fields& list, Index& hidden, Activation& activation, Nodes& nodes, Index& degree) {
  list.option("hidden", hidden, {1, 1e6}, "number of nodes");
  list.option("activation", activation, "of additive and constrained nodes");
  list.option("nodes", nodes, "their kind");
  list.option("degree", degree, {1, 16}, "of polynomial nodes");
}

/// The hidden layer of an ELM. Its random weights are scaled to the data, so that over the samples an additive
/// node's input has a standard deviation of about `gain`, around a mean of at most 2 gains. Gaussians and wavelets
/// get half of that.
struct RandomDense {
  static constexpr std::string_view name = "random-dense";

  Index hidden = 4096;
  Activation activation = Activation::sigmoid;
  double gain = 1.5;
  bool rounded = false;
  Nodes nodes = Nodes::additive;
  Index degree = 3;
  Weights weights{};
  Weights bias{};
  Weights centre{};  ///< c, for RBF nodes, whose weights apply to [x - c, |x - c|^2]

  void fields(Fields& list) {
    list_node_options(list, hidden, activation, nodes, degree);
    list.option("gain", gain, {1e-6, 1e6}, "standard deviation of a node's input");
    list_rounded_option(list, rounded);
    list.state("weights", weights);
    list.state("bias", bias);
    list.state("centre", centre);
  }

  Shape output_shape(const Shape& /*input*/) const { return {outputs()}; }

  void fit(const Dataset& input, const Context& context);

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    if (nodes == Nodes::rbf) return Affine{weights, bias, Activation::exp}.apply<T>(lifted(in).batch(), out);
    const bool is_plain = nodes == Nodes::additive || nodes == Nodes::constrained;
    const Activation own = nodes == Nodes::fourier ? Activation::sine : Activation::identity;
    Affine{weights, bias, is_plain ? activation : own, rounded}.apply(in, out);
    for (Index i = 0; i < out.size; ++i) {
      if (nodes == Nodes::polynomial) raise(out.sample(i));
      if (nodes == Nodes::complex) complex_sinh(out.sample(i));
    }
  }

 private:
  struct Pool;  // of samples, which the nodes are scaled to

  Index outputs() const { return nodes == Nodes::complex ? 2 * hidden : hidden; }

  /// Fills in a node's weights, and returns its bias for a centred input.
  double draw(Index node, const Pool& pool, Random& random, std::span<double> w) const;

  /// Without labels, or if no such pair turns up, any two samples will do.
  double draw_between_classes(const Pool& pool, Random& random, std::span<double> w) const;

  template <Scalar T>
  Tensor<T> lifted(Batch<const T> in) const {
    const Index inputs = in.shape.size();
    const auto origin = centre.expect({1, inputs}).as<T>().values();
    auto rows = Tensor<T>::uninitialized({in.size, inputs + 1});
    for (Index i = 0; i < in.size; ++i)
      rows(i, inputs) = static_cast<T>(backend::centre<T>(in.sample(i), origin, 1, rows.view().row(i)));
    return rows;
  }

  template <Scalar T>
  void raise(std::span<T> values) const {
    const std::vector<T> base{std::from_range, values};
    for (Index power = 1; power < degree; ++power) map(values) *= map(std::span{base});
  }

  /// sinh(a + ib) = sinh a cos b + i cosh a sin b. The real parts come first, in and out.
  template <Scalar T>
  void complex_sinh(std::span<T> values) const {
    auto parts = Tensor<T>::uninitialized({3, hidden});
    const auto part = [&](Index k) { return map(parts.view().row(k)); };
    part(0) = map(values.first(hidden));
    part(1) = map(values.last(hidden)) + std::numbers::pi_v<T> / 2;
    part(2) = map(values.last(hidden));
    backend::activate(Activation::exp, parts.view().row(0));
    backend::activate(Activation::sine, parts.values().subspan(hidden));
    map(values.first(hidden)) = (part(0) - part(0).inverse()) / 2 * part(1);
    map(values.last(hidden)) = (part(0) + part(0).inverse()) / 2 * part(2);
  }
};

extern template Layer::Layer(RandomDense);

}  // namespace celm
