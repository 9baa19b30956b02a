#pragma once

#include <celm/backend/decompositions.hpp>
#include <celm/data/cache.hpp>
#include <celm/layers/layer.hpp>
#include <celm/solvers/graph.hpp>
#include <celm/solvers/ridge.hpp>

namespace celm {

/// The unsupervised ELM (Gao Huang et al. 2014): the linear functions of the input that differ least between
/// neighbours, each with variance 1. They are the leading v in H^T H v = s (H^T L H + lambda I) v, for the centred
/// input H and the Laplacian L of its graph. Labels are not read.
struct Embed {
  static constexpr std::string_view name = "embed";

  Index count = 8;
  Index neighbours = 7;
  double floor = 0.01;
  Weights weights{};
  Weights bias{};

  void fields(Fields& list) {
    list.option("count", count, {1, 65536}, "number of outputs");
    list.option("neighbours", neighbours, {1, 1000}, "of each sample");
    list.option("floor", floor, {1e-9, 1e9}, "lambda, as a share of the mean diagonal that it is added to");
    list.state("weights", weights);
    list.state("bias", bias);
  }

  Shape output_shape(const Shape& input) const {
    if (count > input.size()) throw UsageError("embed: ", input.size(), " inputs cannot give ", count, " outputs");
    return {count};
  }

  void fit(const Dataset& input, const Context& context) {
    const Index width = input.shape().size();
    if (input.size() < 2) throw Error("embed needs at least two samples");
    context.spare_memory(48 * std::pow(width, 2), concat("embedding ", width, " features"));
    const Source rows = cached(input.samples, first_indices(input.size()), context);
    const auto sum = [&](const Source& some, bool is_centred) {
      return sum_equations({some, Tensor<float>(some.size(), 1), is_centred}, Precision::float64, context);
    };
    RidgeSystem<double> roughness =
        sum(differences(rows, neighbour_graph(rows, neighbours, context.random())), false).system(context);
    if (!roughness.factorise(floor * roughness.matrix.mean_diagonal() + 1e-30, context, "embedding"))
      throw Error("embed: the floor is too low for these features");

    // With FF^T on the right side, F^-1 H^T H F^-T has the eigenvectors F^T v.
    const NormalEquations spread = sum(rows, true);
    Tensor<double> matrix = spread.system(context).matrix.dense();
    map(matrix).matrix().triangularView<Eigen::StrictlyUpper>() = map(matrix).matrix().transpose();
    backend::solve_lower(roughness.matrix, matrix.view());
    matrix = Tensor<double>::from_transposed(matrix.view());
    backend::solve_lower(roughness.matrix, matrix.view());
    const backend::Eigensystem eigen = backend::eigensystem(std::move(matrix));
    auto columns = Tensor<double>::from_transposed(eigen.vectors.view().row_range(0, count));
    backend::solve_upper(roughness.matrix, columns.view());
    for (Index k = 0; k < count; ++k)
      map(columns).col(k) *=
          eigen.values[k] > 1e-9 * eigen.values[0] ? std::sqrt(spread.weight / eigen.values[k]) : 0;

    Tensor<double> shift{Shape{count}};
    backend::multiply<double>(backend::transposed(columns), spread.means.as<double>(), shift.view(),
                              backend::Store::subtract);
    weights = context.keep(Tensor<double>::from_transposed(columns.view()));
    bias = context.keep(std::move(shift));
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    Affine{weights, bias}.apply(in, out);
  }
};

extern template Layer::Layer(Embed);

}  // namespace celm
