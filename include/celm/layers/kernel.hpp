#pragma once

#include <celm/backend/symmetric.hpp>
#include <celm/core/eigen.hpp>
#include <celm/layers/layer.hpp>
#include <celm/solvers/affine.hpp>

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

  Dataset fit(Dataset input, const Context& context);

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
  void place(const Source& chosen, const Context& context);

  backend::SymmetricMatrix<double> kernel_between(const Source& chosen) const;

  /// The widest kernel that is nearly the best.
  double best_gamma(const Dataset& input, std::vector<Index> rows, const Context& context) const;
};

extern template Layer::Layer(Kernel);

}  // namespace celm
