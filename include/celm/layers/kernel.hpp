#pragma once

#include <celm/data/cache.hpp>
#include <celm/data/sampling.hpp>
#include <celm/layers/layer.hpp>
#include <celm/solvers/hold_out.hpp>
#include <celm/solvers/nystrom.hpp>
#include <celm/solvers/principal.hpp>
#include <celm/solvers/ridge.hpp>

namespace celm {

/// The weights of the kernels in a sum. Samples x and z are first centred, and scaled to a mean square length of 1.
struct KernelSum {
  double rbf = 1;         ///< exp(-gamma |x - z|^2)
  double polynomial = 0;  ///< ((x . z + offset) / (1 + offset))^degree
  double linear = 0;      ///< x . z
  double intersection =
      0;  ///< the sum of min(x_k, z_k), from each value's minimum and scaled to a mean diagonal of 1
  double gamma = 0;
  Index degree = 3;
  double offset = 1;

  void fields(Fields& list) {
    list.option("rbf", rbf, {0, 1e6}, "weight of the Gaussian kernel");
    list.option("polynomial", polynomial, {0, 1e6}, "weight of the polynomial kernel");
    list.option("linear", linear, {0, 1e6}, "weight of the linear kernel");
    list.option("intersection", intersection, {0, 1e6}, "weight of the histogram intersection kernel");
    list.option("gamma", gamma, {0, 1e6}, "narrows the Gaussian kernel; 0 chooses by leave-one-out on a sample");
    list.option("degree", degree, {1, 16}, "of the polynomial");
    list.option("offset", offset, {0, 1e6}, "of the polynomial");
    if (rbf + polynomial + linear + intersection == 0) throw UsageError("every kernel has weight 0");
  }
};

/// The kernel ELM (Huang et al. 2012): kernels between the input and `count` training samples. As the last layer,
/// with room for all samples, the fit is exact kernel ridge regression. With fewer, it gives Nystrom's features, or
/// without `nystrom` the plain values, as in the reduced kernel ELM.
struct Kernel {
  static constexpr std::string_view name = "kernel";

  Index count = 2048;
  KernelSum kernels{};
  bool nystrom = true;
  Weights landmarks{};
  Weights centre{};
  Weights scales{};  ///< of the samples, and of the intersection
  Weights mixing{};  ///< see `nystrom_mixing`; may be empty

  void fields(Fields& list) {
    list.option("count", count, {1, 1e6}, "number of landmarks");
    kernels.fields(list);
    list.option("nystrom", nystrom, "give Nystrom's features, if not every sample is a landmark");
    list.state("landmarks", landmarks);
    list.state("centre", centre);
    list.state("scales", scales);
    list.state("mixing", mixing);
  }

  Shape output_shape(const Shape& /*input*/) const { return {count}; }

  Dataset fit(Dataset input, const Context& context) {
    const bool takes_all = count >= input.size();
    const bool mixes = nystrom && !takes_all;
    const auto side = static_cast<double>(count);
    context.spare_memory(side * (24 * static_cast<double>(input.shape().size()) + (mixes ? 24 * side : 0)),
                         concat(count, " landmarks"));
    input.samples = cached(input.samples, first_indices(input.size()), context);
    const std::vector<Index> candidates = fitting_rows(input, context);
    if (kernels.rbf > 0 && kernels.gamma == 0) kernels.gamma = best_gamma(input, candidates, context);

    const bool has_enough = count <= std::ssize(candidates);
    const Source pool = has_enough ? input.samples.subset(candidates) : input.samples;
    const Source chosen =
        takes_all ? input.samples : pool.subset(random_indices(pool.size(), count, context.random()));
    place(chosen, context);
    if (mixes)
      mixing = context.keep(
          nystrom_mixing(kernel_between(chosen), context.precision == Precision::float64 ? 1e-11 : 1e-5, count));
    Dataset output = input.through(*this);
    output.is_kernel = takes_all;
    return output;
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    if (mixing.empty()) return evaluate(in.matrix(), out.matrix());
    auto values = Tensor<T>::uninitialized({in.size, count});
    evaluate(in.matrix(), values.view());
    Affine{mixing}.apply<T>(values.batch(), out);
  }

 private:
  /// |z|^2 of each landmark.
  template <Scalar T>
  struct Squares {
    Tensor<T> values;

    explicit Squares(const Weights& rows) : values(1, rows.shape()[0]) {
      for (Index i = 0; i < values.size(); ++i) values[i] = map(rows.as<T>().view().row(i)).square().sum();
    }
  };

  template <Scalar T>
  void evaluate(MatrixView<const T> in, MatrixView<T> out) const {
    const Tensor<T>& scale = scales.expect({2}).as<T>();
    const auto origin = centre.expect({in.cols}).template as<T>().values();
    const auto landmark_squares =
        map(landmarks.expect({count, in.cols}).template layout<Squares<T>>().values.values());
    auto x = Tensor<T>::uninitialized({in.rows, in.cols});
    std::vector<T> squares(in.rows);
    for (Index i = 0; i < in.rows; ++i)
      squares[i] = static_cast<T>(backend::centre<T>(in.row(i), origin, scale[0], x.view().row(i)));

    map(out) = 0;
    if (kernels.intersection > 0) {
      backend::intersect<T>(landmarks, x, out);
      map(out) = static_cast<T>(kernels.intersection) * (1 + scale[1] * map(out));
    }
    if (kernels.rbf + kernels.polynomial + kernels.linear == 0) return;
    auto products = Tensor<T>::uninitialized({in.rows, count});
    backend::run<T>({landmarks}, x, products.view());
    auto scratch = Tensor<T>::uninitialized({count});
    auto term = map(scratch.values());
    for (Index i = 0; i < in.rows; ++i) {
      const auto product = map(products.view().row(i));
      if (kernels.linear > 0) map(out.row(i)) += static_cast<T>(kernels.linear) * product;
      if (kernels.polynomial > 0) {
        term = static_cast<T>(kernels.polynomial);
        const auto base = (product + static_cast<T>(kernels.offset)) * static_cast<T>(1 / (1 + kernels.offset));
        for (Index power = 0; power < kernels.degree; ++power) term *= base;
        map(out.row(i)) += term;
      }
      if (kernels.rbf > 0) {
        term = static_cast<T>(kernels.gamma) * (2 * product - (landmark_squares + squares[i]));
        backend::activate(Activation::exp, scratch.values());
        map(out.row(i)) += static_cast<T>(kernels.rbf) * term;
      }
    }
  }

  /// Landmarks that are left over lie at the centre.
  void place(const Source& chosen, const Context& context) {
    Tensor<double> rows = chosen.gather<double>();
    Tensor<double> mean = remove_column_means(rows).reshaped({rows.cols()});
    const double spread = std::sqrt(map(rows).square().sum() / static_cast<double>(rows.rows()));
    Tensor<double> factors{Shape{2}};
    factors[0] = spread > 1e-12 * map(mean).abs().maxCoeff() ? 1 / spread : 1;
    Tensor<double> all(count, rows.cols());
    map(all).topRows(rows.rows()) = factors[0] * map(rows);
    auto lowest = Tensor<double>::from(all.view().row_range(0, 1));
    for (Index i = 1; i < rows.rows(); ++i) map(lowest.values()) = map(lowest.values()).min(map(all.view().row(i)));
    if (const double depth = -map(lowest).sum(); depth > 1e-9) factors[1] = 1 / depth;
    landmarks = context.keep(std::move(all));
    centre = context.keep(std::move(mean));
    scales = context.keep(std::move(factors));
    mixing = {};
  }

  backend::SymmetricMatrix<double> kernel_between(const Source& chosen) const {
    backend::SymmetricMatrix<double> kernel{count};
    chosen.through(*this).visit<double>(first_indices(count), [&](Index first, Batch<double> rows) {
      for (Index i = first; i < first + rows.size; ++i) {
        for (Index j = 0; j <= i; ++j) kernel(i, j) = rows.sample(i - first)[j];
      }
    });
    return kernel;
  }

  /// The widest kernel that is nearly the best.
  double best_gamma(const Dataset& input, std::vector<Index> rows, const Context& context) const {
    constexpr double usual = 0.5;
    if (input.labels.empty() && !input.has_targets()) return usual;
    rows.resize(std::min<std::size_t>(rows.size(), 500));
    Dataset some = input.subset(rows);
    some.samples = some.samples.gather<double>();
    Kernel trial{.count = some.size(), .kernels = kernels};
    trial.place(some.samples, context);
    std::pair best{std::numeric_limits<double>::infinity(), usual};
    for (int step = -3; step <= 6; ++step) {
      trial.kernels.gamma = usual * std::pow(3, step);
      Problem problem = Problem::of(some.through(trial));
      problem.is_kernel = true;
      const std::optional<Validation> validation =
          fit_ridge(problem, {.solver = Solver::eigen}, context.quiet()).validation;
      if (!validation) return usual;
      if (validation->loss > 1.2 * best.first && step > 0) break;
      if (validation->loss < 0.99 * best.first) best = {validation->loss, trial.kernels.gamma};
    }
    return best.second;
  }
};

extern template Layer::Layer(Kernel);

}  // namespace celm
