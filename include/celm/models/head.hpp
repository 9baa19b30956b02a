#pragma once

#include <celm/layers/landmarks.hpp>
#include <celm/layers/normalize.hpp>
#include <celm/layers/project.hpp>
#include <celm/layers/random_dense.hpp>
#include <celm/layers/sequential.hpp>
#include <celm/solvers/hold_out.hpp>

namespace celm {

/// At most `count` landmarks for that many rows. With every row a landmark, the fit is exact, and a smoother kernel
/// carries over better to new objects.
inline Landmarks landmarks_for(Index rows, Index count, double gamma, double hardest, const Context& context) {
  const bool takes_all = rows <= count;
  return {.count = takes_all ? rows : std::min(count, rows - usual_holdout_size(rows)),
          .gamma = takes_all ? gamma / 2 : gamma,
          .hardest = hardest,
          .rounded = context.allows_rounding(),
          .exact = true};
}

enum class HeadKind { kernel, elm, linear };

constexpr auto names_of(HeadKind) { return std::to_array<std::string_view>({"kernel", "elm", "linear"}); }

/// The ELM that many models put on their features: principal components, and then an RBF kernel against landmarks
/// or random nodes. `linear` leaves the features to the solver as they are.
struct Head {
  static constexpr std::string_view name = "head";
  static constexpr std::string_view summary = "principal components and an ELM";
  HeadKind kind = HeadKind::kernel;
  Index components = 256;
  double whitening = 0.4;
  Index hidden = 4096;
  double gamma = 1;
  double hardest = 1;

  void fields(Fields& list) {
    list.option("head", kind, "an RBF kernel, random nodes, or neither");
    list.option("components", components, {1, 65536}, "principal ones, which the head reads");
    list.option("whitening", whitening, {0, 1}, "0 leaves their variances as they are, and 1 evens them out");
    list.option("hidden", hidden, {1, 1e6}, "number of nodes, or most landmarks");
    list.option("gamma", gamma, {0.01, 18}, "narrows the kernel, or steepens the nodes");
    list.option("hardest", hardest, {0, 1}, "share of the samples that the landmarks are drawn from");
  }

  Sequential assemble(const Dataset& data, const Context& context) const {
    if (kind == HeadKind::linear) return {};
    const bool rounded = context.allows_rounding();
    const Project project{.count = std::min(components, data.size()), .whitening = whitening, .rounded = rounded};
    if (kind == HeadKind::kernel) return {project, landmarks_for(data.size(), hidden, gamma, hardest, context)};
    return {project, Normalize{}, RandomDense{hidden, Activation::relu, gamma, rounded}};
  }
};

}  // namespace celm
