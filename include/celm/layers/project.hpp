#pragma once

#include <utility>

#include <celm/data/cache.hpp>
#include <celm/data/sampling.hpp>
#include <celm/layers/layer.hpp>
#include <celm/solvers/affine.hpp>
#include <celm/solvers/principal.hpp>

namespace celm {

/// PCA: the centred input along its leading principal directions, scaled to a root mean square `length`. Outputs
/// for which the training data has no direction are zero.
struct Project {
  static constexpr std::string_view name = "project";
  Index count = 256;
  double whitening = 0;
  Index samples = 4096;
  bool rounded = false;
  double length = 1;
  Weights weights{};
  Weights bias{};

  void fields(Fields& list) {
    list.option("count", count, {1, 65536}, "number of directions");
    list.option("whitening", whitening, {0, 1}, "0 leaves the variances as they are, and 1 evens them out");
    list.option("samples", samples, {1, 1e9}, "most random samples to learn from");
    list_rounded_option(list, rounded);
    list.option("length", length, {1e-6, 1e6}, "root mean square of the output's length");
    list.state("weights", weights);
    list.state("bias", bias);
  }

  Shape output_shape(const Shape& /*input*/) const { return {count}; }

  Dataset fit(Dataset input, const Context& context) {
    const Index inputs = input.shape().size();
    const std::vector<Index> chosen = random_indices(input.size(), samples, context.random());
    context.spare_memory(
        static_cast<double>(inputs + count) * static_cast<double>(4 * std::ssize(chosen) + 32 * count),
        concat("projecting ", inputs, " features to ", count));
    input.samples = cached(input.samples, chosen, context);
    Tensor<float> rows = input.samples.gather(chosen);
    const Tensor<float> mean = remove_column_means(rows);
    auto [squares, directions] = principal_directions(rows, count, context.part(0).random());
    whiten(squares, directions, 1e-4, whitening);
    const double total = (map(squares).col(0).max(0) * map(directions).square().rowwise().sum()).sum();

    Tensor<double> all(count, inputs);
    if (total > 0)
      map(all).topRows(directions.rows()) =
          length * map(directions) * std::sqrt(static_cast<double>(rows.rows()) / total);
    Tensor<double> shift(count, 1);
    backend::multiply<double>(all, backend::transposed(mean.cast<double>()), shift.view(),
                              backend::Store::subtract);
    weights = context.keep_matrix(std::move(all), rounded);
    bias = context.keep(std::move(shift).reshaped({count}));
    return input.through(*this);
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    Affine{weights, bias, Activation::identity, rounded}.apply(in, out);
  }
};

extern template Layer::Layer(Project);

}  // namespace celm
