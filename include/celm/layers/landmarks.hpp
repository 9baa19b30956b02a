#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <celm/backend/products.hpp>
#include <celm/backend/symmetric.hpp>
#include <celm/data/cache.hpp>
#include <celm/data/sampling.hpp>
#include <celm/layers/normalize.hpp>
#include <celm/solvers/hold_out.hpp>
#include <celm/solvers/nystrom.hpp>
#include <celm/solvers/ridge.hpp>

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

  Dataset fit(Dataset input, const Context& context) {
    const auto side = static_cast<double>(count);
    context.spare_memory(side * (16 * static_cast<double>(input.shape().size()) + (nystrom ? 32 * side : 0)),
                         concat(count, " landmarks"));
    input.samples = cached(input.samples, first_indices(input.size()), context);
    if (count >= input.size()) {
      const bool is_kernel = exact && !nystrom;
      if (is_kernel) rounded = false;  // the matrix must be symmetric
      place(input.samples, context);
      Dataset output = input.through(*this);
      output.is_kernel = is_kernel;
      return output;
    }
    const Dataset candidates = input.subset(fitting_rows(input, context));
    const Index pool = std::max(count, static_cast<Index>(hardest * static_cast<double>(input.size())));
    const bool ranks = pool < candidates.size() && !input.labels.empty();
    draw(ranks ? candidates.samples.subset(hardest_samples(candidates, pool, context.part(0))) : candidates.samples,
         context);
    return input.through(*this);
  }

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
  void draw(const Source& candidates, const Context& context) {
    place(candidates.subset(random_indices(candidates.size(), count, context.random())), context);
  }

  void place(const Source& landmarks, const Context& context) {
    const auto chosen = landmarks.through(Normalize{}).gather<double>();
    Tensor<double> scaled(count, chosen.cols());
    map(scaled).topRows(chosen.rows()) = gamma * map(chosen);
    Tensor<double> shift{Shape{count}};
    map(shift) = -gamma;
    if (nystrom) mixing = context.keep(nystrom_mixing(kernel_between(chosen), 1e-5, count));
    weights = context.keep_matrix(std::move(scaled), rounded);
    bias = context.keep(std::move(shift));
  }

  backend::SymmetricMatrix<double> kernel_between(const Tensor<double>& landmarks) const {
    backend::SymmetricMatrix<double> kernel{landmarks.rows()};
    backend::add_gram<double>(kernel, landmarks);
    for (Index i = 0; i < kernel.order(); ++i) {
      for (Index j = 0; j < i; ++j) kernel(i, j) = std::exp(gamma * (kernel(i, j) - 1));
      kernel(i, i) = 1;
    }
    return kernel;
  }

  /// The samples whose own class leads the next by least, under a fit with a quarter of the landmarks. They are at
  /// least four times as many as it gets wrong, or they would be mostly noise.
  std::vector<Index> hardest_samples(const Dataset& input, Index wanted, const Context& context) const {
    Landmarks few{.count = divide_up(count, 4), .gamma = gamma, .rounded = rounded};
    few.draw(input.samples, context);
    const Dataset features = input.through(few);

    const Dataset some = stratified_sample(features, 16 * few.count, context.seed);
    const Affine head = fit_ridge(Problem::classification(some), {.lambda = 0.03}, context.quiet()).head;

    std::vector<Index> order = first_indices(input.size());
    std::vector<float> margins(order.size());
    features.samples.through(head).visit<float>(order, [&](Index first, Batch<float> batch) {
      for (Index i = 0; i < batch.size; ++i) {
        const float own =
            std::exchange(batch.sample(i)[input.labels[first + i]], std::numeric_limits<float>::lowest());
        margins[first + i] = own - map(batch.sample(i)).maxCoeff();
      }
    });
    std::ranges::stable_sort(order, {}, [&](Index i) { return margins[i]; });
    const Index wrong = std::ranges::count_if(margins, [](float margin) { return margin < 0; });
    order.resize(std::clamp(4 * wrong, wanted, input.size()));
    return order;
  }
};

extern template Layer::Layer(Landmarks);

}  // namespace celm
