#pragma once

#include <celm/backend/decompositions.hpp>
#include <celm/layers/layer.hpp>
#include <celm/solvers/affine.hpp>

namespace celm {

/// The unsupervised ELM (Gao Huang et al. 2014): the linear functions of the input that differ least between
/// neighbours, each with variance 1. They are the leading v in H^T H v = s (H^T L H + lambda I) v, for the centred
/// input H and the Laplacian L of its graph. Labels are not read.
struct Embed {
  static constexpr std::string_view name = "embed";

  Index count = 8;
  Index neighbours = 7;
  double floor = 0.01;
  Weights weights{};
  Weights bias{};

  void fields(Fields& list) {
    list.option("count", count, {1, 65536}, "number of outputs");
    list.option("neighbours", neighbours, {1, 1000}, "of each sample");
    list.option("floor", floor, {1e-9, 1e9}, "lambda, as a share of the mean diagonal that it is added to");
    list.state("weights", weights);
    list.state("bias", bias);
  }

  Shape output_shape(const Shape& input) const {
    if (count > input.size()) throw UsageError("embed: ", input.size(), " inputs cannot give ", count, " outputs");
    return {count};
  }

  void fit(const Dataset& input, const Context& context);

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    Affine{weights, bias}.apply(in, out);
  }
};

extern template Layer::Layer(Embed);

}  // namespace celm
