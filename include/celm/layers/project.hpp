#pragma once

#include <utility>

#include <celm/layers/layer.hpp>
#include <celm/solvers/affine.hpp>

namespace celm {

/// PCA: the centred input along its leading principal directions, scaled to a root mean square `length`. Outputs
/// for which the training data has no direction are zero.
struct Project {
  static constexpr std::string_view name = "project";
  Index count = 256;
  double whitening = 0;
  Index samples = 4096;
  bool rounded = false;
  double length = 1;
  Weights weights{};
  Weights bias{};

  void fields(Fields& list) {
    list.option("count", count, {1, 65536}, "number of directions");
    list.option("whitening", whitening, {0, 1}, "0 leaves the variances as they are, and 1 evens them out");
    list.option("samples", samples, {1, 1e9}, "most random samples to learn from");
    list_rounded_option(list, rounded);
    list.option("length", length, {1e-6, 1e6}, "root mean square of the output's length");
    list.state("weights", weights);
    list.state("bias", bias);
  }

  Shape output_shape(const Shape& /*input*/) const { return {count}; }

  Dataset fit(Dataset input, const Context& context);

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    Affine{weights, bias, Activation::identity, rounded}.apply(in, out);
  }
};

extern template Layer::Layer(Project);

}  // namespace celm
