#pragma once

#include <celm/layers/ridge.hpp>

namespace celm {

/// The mean scores of members that each end in a `Ridge`, or the share of their votes, with the scores to break
/// ties. With a `trunk` of as many stages, each member reads the output of its own stage.
struct Committee {
  static constexpr std::string_view name = "committee";

  std::vector<Layer> members{};
  bool votes = false;
  std::vector<Layer> trunk{};

  void fields(Fields& list) {
    list.parts("members", members);
    list.option("votes", votes, "count votes in place of averaging scores");
    list.parts("trunk", trunk);
  }

  Shape output_shape(Shape input) const {
    if (members.empty() || (!trunk.empty() && trunk.size() != members.size()))
      throw UsageError("committee needs members, and a trunk of as many stages or none");
    std::vector<Shape> outputs;
    for (std::size_t k = 0; k < members.size(); ++k)
      outputs.push_back(members[k].output_shape(input = trunk.empty() ? input : trunk[k].output_shape(input)));
    if (std::ranges::count(outputs, outputs.front()) != std::ssize(outputs))
      throw UsageError("committee: its members give ", join(outputs), ", and must agree");
    return outputs.front();
  }

  Dataset fit(Dataset input, const Context& context) {
    Tensor<float> total{output_shape(input.shape()).times(input.size())};
    for (Index k = 0; k < std::ssize(members); ++k) {
      if (!trunk.empty()) input = input.through(trunk[k] = trunk[k].fitted(input, context.part(-1 - k)));
      add(fit_scores(members[k], input, context.part(k)), total.view());
    }
    input.samples = std::move(total);
    return input;
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    std::ranges::fill(out.values(), 0);
    Tensor<T> stage;
    for (std::size_t k = 0; k < members.size(); ++k) {
      if (!trunk.empty()) in = (stage = trunk[k].applied(in)).batch();
      add(members[k].applied(in), out.matrix());
    }
  }

 private:
  template <Scalar T>
  void add(Tensor<T> scores, MatrixView<T> total) const {
    const T share = 1 / static_cast<T>(members.size());
    if (votes) {  // all scores together are worth less than one vote
      map(total) += share * share / 4 * map(scores).max(-1).min(2);
      for (Index i = 0; i < scores.rows(); ++i) mark_best(scores.view().row(i));
    }
    map(total) += share * map(scores);
  }
};

extern template Layer::Layer(Committee);

}  // namespace celm
