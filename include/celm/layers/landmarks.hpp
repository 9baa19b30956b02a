#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <celm/backend/products.hpp>
#include <celm/backend/symmetric.hpp>
#include <celm/layers/normalize.hpp>
#include <celm/solvers/affine.hpp>

namespace celm {

/// The RBF kernel exp(gamma (x . z - 1)) between the input x and training samples z, all scaled to length 1.
/// Centre the input first, as `Project` does. Unless there is room for all samples, the landmarks are drawn from
/// `fitting_rows`. Outputs that are left over are constant.
///
/// Nystrom's features are L^-1 times those values, where LL^T is the kernel between the landmarks. Ridge on them
/// is kernel ridge regression, but they cost as much again as the fit. As the last layer, with every sample a
/// landmark, `exact` gives that fit at less than the plain cost.
struct Landmarks {
  static constexpr std::string_view name = "landmarks";
  Index count = 2048;
  double gamma = 1;
  double hardest = 1;
  bool nystrom = false;
  bool rounded = false;
  bool exact = false;
  Weights weights{};  ///< gamma z
  Weights bias{};     ///< -gamma
  Weights mixing{};   ///< L^-1

  void fields(Fields& list) {
    list.option("count", count, {1, 1e6}, "number of landmarks");
    list.option("gamma", gamma, {1e-3, 18}, "narrows the kernel");
    list.option("hardest", hardest, {0, 1},
                "draw from this share of the samples, those that a small first fit finds hardest");
    list.option("nystrom", nystrom, "give Nystrom's features");
    list_rounded_option(list, rounded);
    list.option("exact", exact, "if every sample is a landmark, have the solver do kernel ridge regression");
    list.state("weights", weights);
    list.state("bias", bias);
    list.state("mixing", mixing);
  }

  Shape output_shape(const Shape& /*input*/) const { return {count}; }

  Dataset fit(Dataset input, const Context& context);

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    auto units = Tensor<T>::uninitialized(in.shape.times(in.size));
    Normalize{}.apply(in, units.batch());
    const Affine kernel{weights, bias, Activation::exp, rounded};
    if (!nystrom) return kernel.apply<T>(units.batch(), out);
    auto values = Tensor<T>::uninitialized({in.size, count});
    kernel.apply<T>(units.batch(), values.batch());
    Affine{mixing}.apply<T>(values.batch(), out);
  }

 private:
  void draw(const Source& candidates, const Context& context);

  void place(const Source& landmarks, const Context& context);

  backend::SymmetricMatrix<double> kernel_between(const Tensor<double>& landmarks) const;

  /// The samples whose own class leads the next by least, under a fit with a quarter of the landmarks. They are at
  /// least four times as many as it gets wrong, or they would be mostly noise.
  std::vector<Index> hardest_samples(const Dataset& input, Index wanted, const Context& context) const;
};

extern template Layer::Layer(Landmarks);

}  // namespace celm
