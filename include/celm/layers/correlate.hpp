#pragma once

#include <celm/layers/layer.hpp>
#include <celm/solvers/affine.hpp>

namespace celm {

/// Fusion by canonical correlation. The input is two views, x and then y, and the output is [xA, yB] for the
/// `count` pairs of directions in which they agree most. A singular value decomposition gives
///
///     Cxx^-1/2 Cxy Cyy^-1/2 = U S V^T,    A = Cxx^-1/2 U,    B = Cyy^-1/2 V
///
/// In plain CCA the C are covariances. With `neighbours` it is the label-aware, locality-preserving form (DLPCCA):
/// they are sums over the differences d between neighbours of one class, each weighted in its own view by
/// exp(-|d|^2 / the mean of that).
struct Correlate {
  static constexpr std::string_view name = "correlate";
  Index split = 1;
  Index count = 1;
  Index neighbours = 0;
  double floor = 0.1;
  Weights weights{};
  Weights bias{};

  void fields(Fields& list) {
    list.option("split", split, {1, 1e6}, "number of values in the first view");
    list.option("count", count, {1, 65536}, "pairs of directions");
    list.option("neighbours", neighbours, {0, 1000}, "of each sample within its class; 0 for plain CCA");
    list.option("floor", floor, {1e-9, 1e9}, "added to each variance of a view, as a share of their mean");
    list.state("weights", weights);
    list.state("bias", bias);
  }

  Shape output_shape(const Shape& input) const {
    if (count > std::min(split, input.size() - split))
      throw UsageError("correlate: views of ", split, " and ", input.size() - split, " values cannot give ", count,
                       " pairs");
    return {2 * count};
  }

  Dataset fit(Dataset input, const Context& context);

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    Affine{weights, bias}.apply(in, out);
  }
};

extern template Layer::Layer(Correlate);

}  // namespace celm
