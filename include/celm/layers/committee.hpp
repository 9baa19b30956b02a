#pragma once

#include <celm/eval/metrics.hpp>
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

  Shape output_shape(Shape input) const;

  Dataset fit(Dataset input, const Context& context);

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
