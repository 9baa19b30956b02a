#pragma once

#include <celm/layers/layer.hpp>
#include <celm/solvers/affine.hpp>

namespace celm {

/// A fitted head as a layer: a score for each class, or each target. Later layers learn from its scores of the
/// training rows. Those of the held-out rows come from the fit without them, so a later validation on those rows
/// stays honest.
struct Ridge {
  static constexpr std::string_view name = "ridge";

  Index outputs = 2;
  Weights weights{};
  Weights bias{};

  void fields(Fields& list) {
    list.option("outputs", outputs, {1, Dataset::max_classes}, "the number of classes or targets");
    list.state("weights", weights);
    list.state("bias", bias);
  }

  Shape output_shape(const Shape& /*input*/) const { return {outputs}; }

  Dataset fit(const Dataset& input, const Context& context);

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    Affine{weights, bias}.apply(in, out);
  }
};

/// Fits layers that end in scores, and returns those that later layers learn from: a row for each sample, without
/// any augmented copies.
inline Tensor<float> fit_scores(Layer& learner, const Dataset& input, const Context& context) {
  const std::optional<Dataset> passed_on = learner.fit(input, context);
  return (passed_on ? passed_on->samples : input.samples.through(learner)).gather(first_indices(input.size()));
}

extern template Layer::Layer(Ridge);

}  // namespace celm
