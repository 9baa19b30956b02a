#pragma once

#include <cmath>
#include <utility>

#include <celm/data/sampling.hpp>
#include <celm/layers/layer.hpp>
#include <celm/solvers/affine.hpp>
#include <celm/solvers/pilot.hpp>

namespace celm {

/// The hidden layer of an ELM: g(Wx + b) with uniform random W and b. They are scaled to the data, so that over the
/// samples each node's input has a standard deviation of about `gain`, around a mean of at most 2 gains.
struct RandomDense {
  static constexpr std::string_view name = "random-dense";

  Index hidden = 4096;
  Activation activation = Activation::sigmoid;
  double gain = 1.5;
  bool rounded = false;
  Weights weights{};
  Weights bias{};

  void fields(Fields& list) {
    list.option("hidden", hidden, {1, 1e6}, "number of nodes");
    list.option("activation", activation, "of each node");
    list.option("gain", gain, {1e-6, 1e6}, "standard deviation of a node's input");
    list_rounded_option(list, rounded);
    list.state("weights", weights);
    list.state("bias", bias);
  }

  Shape output_shape(const Shape& /*input*/) const { return {hidden}; }

  void fit(const Dataset& input, const Context& context) {
    const Index inputs = input.shape().size();
    context.spare_memory(2.0 * sizeof(double) * static_cast<double>(inputs) * static_cast<double>(hidden + 256),
                         concat("a dense layer of ", inputs, " inputs and ", hidden, " nodes"));
    const Pilot<double> pilot{input.samples, random_indices(input.size(), 256, context.random()), true};
    const double bound = gain * std::sqrt(3 / (pilot.mean_square > 0 ? pilot.mean_square : 1));
    auto w = Tensor<double>::uninitialized({hidden, inputs});
    Tensor<double> b{Shape{hidden}};
    parallel_ranges(hidden, 64, [&](Index first, Index count) {
      for (Index node = first; node < first + count; ++node) {
        Random random{Random::derive(context.seed, static_cast<std::uint64_t>(node))};
        for (double& value : w.view().row(node)) value = random.uniform(-bound, bound);
        b[node] = gain * random.uniform(-2, 2) - (map(w.view().row(node)) * map(pilot.centre.values())).sum();
      }
    });
    weights = context.keep(std::move(w));
    bias = context.keep(std::move(b));
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    Affine{weights, bias, activation, rounded}.apply(in, out);
  }
};

extern template Layer::Layer(RandomDense);

}  // namespace celm
