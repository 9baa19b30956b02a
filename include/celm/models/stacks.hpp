// Models that are made of several classifiers.

#pragma once

#include <celm/layers/committee.hpp>
#include <celm/layers/local_contrast.hpp>
#include <celm/layers/recursive.hpp>
#include <celm/layers/tree.hpp>
#include <celm/models/elm.hpp>
#include <celm/models/elm_lrf.hpp>

namespace celm {

/// `depth` learners with those features, of which the last one decides.
inline Layer recursive_stack(const Layer& features, Index depth, double strength, const Dataset& data) {
  if (depth == 1) return features;
  return Sequential{
      Recursive{std::vector<Layer>(depth - 1, Sequential{features, Ridge{std::ssize(data.classes)}}), strength},
      features};
}

inline void list_recursion_options(Fields& list, Index& depth, double& strength) {
  list.option("depth", depth, {1, 64}, "number of learners");
  list.option("strength", strength, {0, 1e6}, "of the earlier learners' scores in the input");
}

struct R2ElmLrf {
  static constexpr std::string_view name = "r2-elm-lrf";
  static constexpr std::string_view summary = "a recursive stack of ELM-LRFs, after Song et al. 2020";

  Index depth = 3;
  double strength = 0.02;
  Index stages = 2;

  void fields(Fields& list) {
    list_recursion_options(list, depth, strength);
    list.option("stages", stages, {1, 12}, "of each learner");
  }

  Layer assemble(const Dataset& data, const Context& context) const {
    const Layer features = stages == 1 ? ElmLrf{64, 7, 2, 3}.assemble(data, context)
                                       : MlElmLrf{.stages = stages}.assemble(data, context);
    return recursive_stack(features, depth, strength, data);
  }
};

struct R2Celm {
  static constexpr std::string_view name = "r2-celm";
  static constexpr std::string_view summary = "a recursive stack of constrained ELMs, after Song et al. 2020";

  Index depth = 3;
  double strength = 0.02;
  Index hidden = 4096;

  void fields(Fields& list) {
    list_recursion_options(list, depth, strength);
    list.option("hidden", hidden, {1, 1e6}, "nodes in each learner");
  }

  Layer assemble(const Dataset& data, const Context& context) const {
    const RandomDense nodes{.hidden = hidden, .rounded = context.allows_rounding(), .nodes = Nodes::constrained};
    return on_like_scales(data, recursive_stack(nodes, depth, strength, data));
  }
};

struct Ensemble {
  static constexpr std::string_view name = "ensemble";
  static constexpr std::string_view summary =
      "votes or mean scores over models, seeds or depths, after Kannojia and Jaiswal 2018";

  std::string members = "mixed-filters,ml-elm-lrf,nin-elm";
  Index seeds = 1;
  bool votes = false;
  bool depths = false;

  void fields(Fields& list) {
    list.option("members", members, "named models, parted by commas");
    list.option("seeds", seeds, {1, 1000}, "members of each model");
    list.option("votes", votes, "count votes in place of averaging scores");
    list.option("depths", depths, "in place of seeds, give each of the first model's pooled stages a head");
  }

  Layer assemble(const Dataset& data, const Context& context) const {
    const Ridge head{std::ssize(data.classes)};
    Committee committee{.votes = votes};
    std::istringstream names{members};
    for (std::string type; std::getline(names, type, ',');) {
      if (type == name) throw UsageError("an ensemble cannot be its own member");
      const Layer features = builtin_registry().restore<Architecture>({.type = type}).assemble(data, context);
      if (depths) {
        committee.trunk = stages_of(features);
        committee.members.assign(committee.trunk.size(), head);
        break;
      }
      committee.members.insert(committee.members.end(), seeds, Sequential{features, head});
    }
    return committee;
  }

 private:
  /// A stage ends before each convolution but the first.
  static std::vector<Layer> stages_of(const Layer& features) {
    if (features.as<Sequential>() == nullptr) return {features};
    std::vector<Sequential> stages;
    for (const Layer& layer : features.as<Sequential>()->layers) {
      if (stages.empty() || layer.as<Convolution>() != nullptr) stages.emplace_back();
      stages.back().layers.push_back(layer);
    }
    return {std::from_range, stages};
  }
};

struct Edlt {
  static constexpr std::string_view name = "edlt";
  static constexpr std::string_view summary = "the Extreme Deep Learning Tree, after Martinel et al. 2015";

  Index depth = 3;
  Index filters = 16;
  Index size = 7;

  void fields(Fields& list) {
    list.option("depth", depth, {1, 16}, "most nodes on the way to a leaf; 1 is the root alone");
    list.option("filters", filters, {1, 65536}, "of each node");
    list.option("size", size, {1, 128}, "side of each filter");
  }

  Layer assemble(const Dataset& data, const Context& /*context*/) const {
    const Sequential features{Convolution{RandomFilters{filters, size}}, LocalContrast{.floor = 0.3},
                              SqrtPool{2, 4}};
    return Tree{features, std::ssize(data.classes), depth};
  }
};

}  // namespace celm
