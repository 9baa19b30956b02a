#pragma once

#include <utility>

#include <celm/layers/layer.hpp>
#include <celm/solvers/affine.hpp>

namespace celm {

/// An ELM autoencoder (see `AutoencoderProblem`). As a layer it gives the code g(code_gain X B^T), which is linear
/// when it is as wide as the input.
struct Autoencoder {
  static constexpr std::string_view name = "autoencoder";

  Index hidden = 256;
  Activation activation = Activation::sigmoid;
  double gain = 1;
  double code_gain = 1;
  double lambda = 1;
  Index samples = 0;
  bool reconstructs = true;
  bool rounded = false;
  Index sparse_steps = 0;
  bool standardized = false;
  Weights encoder{};
  Weights hidden_weights{};
  Weights hidden_bias{};
  Weights decoder{};
  Weights encoder_bias{};
  Weights decoder_bias{};

  void fields(Fields& list) {
    list.option("hidden", hidden, {1, 1e6}, "length of the code");
    list.option("activation", activation, "of the hidden nodes and of the code");
    list.option("gain", gain, {1e-6, 1e6}, "scales the random hidden nodes' input");
    list.option("code_gain", code_gain, {1e-6, 1e6}, "scales the code before its activation");
    list.option("lambda", lambda, {0, 1e12}, "ridge penalty of the decoder");
    list.option("samples", samples, {0, 1e9}, "most random samples to learn from; 0 for all");
    list.option("reconstructs", reconstructs, "keep the weights that only `reconstruct` needs");
    list_rounded_option(list, rounded);
    list.option("sparse_steps", sparse_steps, {0, 1e6},
                "if not 0, lambda is an L1 penalty, solved by that many steps of FISTA");
    list.option("standardized", standardized,
                "the gains are the standard deviations that the nodes and the code get from the data");
    list.state("encoder", encoder);
    list.state("encoder_bias", encoder_bias);
    list.state("decoder_bias", decoder_bias);
    list.state("hidden_weights", hidden_weights);
    list.state("hidden_bias", hidden_bias);
    list.state("decoder", decoder);
  }

  Shape output_shape(const Shape& /*input*/) const { return {hidden}; }

  /// Labels are not read.
  void fit(const Dataset& input, const Context& context = {});

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    const bool is_rotation = in.shape.size() == hidden && sparse_steps == 0 && !standardized;
    Affine{encoder, encoder_bias, is_rotation ? Activation::identity : activation, rounded}.apply(in, out);
  }

  template <Scalar T = float>
  Tensor<T> encode(const Source& input) const {
    return input.through(*this).template gather<T>();
  }

  /// HB, in the shape of the input.
  template <Scalar T = float>
  Tensor<T> reconstruct(const Source& input) const {
    if (!reconstructs) throw UsageError("autoencoder: set reconstructs=true before fitting, to reconstruct");
    const Source nodes = input.through(Affine{hidden_weights, hidden_bias, activation});
    return nodes.through(Affine{decoder, decoder_bias}).gather<T>().reshaped(input.shape().times(input.size()));
  }

 private:
  /// Scales the code to a mean variance of 1, and returns a bias that centres it. Before an activation the bias is
  /// also random, or an odd function would give only odd features.
  Tensor<double> standardise(Tensor<double>& code, const Source& chosen, Random random) const;
};

extern template Layer::Layer(Autoencoder);

}  // namespace celm
