#pragma once

#include <celm/core/eigen.hpp>
#include <celm/layers/ridge.hpp>
#include <celm/solvers/affine.hpp>

namespace celm {

/// The recursive stack of Vinyals et al. (2012), which moves each sample a little in a random direction of each
/// class, as far as it scores for that. The first learner reads the input x. Each later one, and the next layer,
/// reads tanh(x + strength * the sum of the earlier learners' scores times a Gaussian matrix of their own).
struct Recursive {
  static constexpr std::string_view name = "recursive";

  std::vector<Layer> learners{};  ///< each ends in a `Ridge`
  double strength = 0.02;
  Weights directions{};  ///< inputs x the scores of all learners, with `strength`

  void fields(Fields& list) {
    list.parts("learners", learners);
    list.option("strength", strength, {0, 1e6}, "standard deviation of the move of each value, for a score of 1");
    list.state("directions", directions);
  }

  Shape output_shape(const Shape& input) const {
    if (learners.empty()) throw UsageError("recursive needs at least one learner");
    score_count(input);
    return input;
  }

  Dataset fit(const Dataset& input, const Context& context);

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    Tensor<T> scores(in.size, score_count(in.shape));
    Index first = 0;
    for (const Layer& learner : learners) {
      const Tensor<T> own = learner.applied<T>(first == 0 ? in : out);
      copy(own.view(), scores.view().col_range(std::exchange(first, first + own.cols()), own.cols()));
      move<T>(in, scores, directions, out);
    }
  }

 private:
  Index score_count(const Shape& input) const {
    Index count = 0;
    for (const Layer& learner : learners) count += learner.output_shape(input).size();
    return count;
  }

  template <Scalar T>
  static void move(Batch<const T> in, const Tensor<T>& scores, const Weights& ways, Batch<T> out) {
    Affine{ways}.apply(scores.batch(), out);
    map(out.values()) += map(in.values());
    backend::activate(Activation::tanh, out.values());
  }
};

extern template Layer::Layer(Recursive);

}  // namespace celm
