#pragma once

#include <cmath>
#include <utility>

#include <celm/solvers/centring.hpp>
#include <celm/solvers/system.hpp>

namespace celm {

/// (K + lambda I) A = sqrt(w) T, with one equation for each row: what `DualForm` and `KernelForm` share. They
/// differ in where the weighted kernel matrix K comes from, and in what A stands for.
///
/// `Centring` takes u out of the kernel matrix. It then gets `scale()` as its eigenvalue along u, in place of a
/// zero that would spoil the factorisation.
template <Scalar T>
class DualEquations {
 public:
  double scale() const { return scale_; }
  RidgeSystem<T> system(Index count) { return projected(kernel_.leading(count)); }
  RidgeSystem<T> final_system() { return projected(std::move(kernel_)); }

  /// Rounding adds to the kernel's diagonal as lambda does, and may be a tenth of it. The weights undo none of the
  /// arithmetic's noise, which goes straight into the outputs, so that may be only a fiftieth.
  Doubt doubt(const Tensor<T>& /*solution*/, const Tensor<T>& /*sides*/, double lambda) const {
    return {10 * noise_.rounding / lambda, 50 * noise_.arithmetic / lambda};
  }

 protected:
  using Matrix = backend::SymmetricMatrix<T>;

  DualEquations(const Problem& problem, Indices rows, const Context& context)
      : problem_(problem), rows_(rows), context_(context) {}

  /// Call this once the kernel matrix is filled.
  void measure_arithmetic_noise() {
    noise_.arithmetic = kernel_.mean_diagonal() * arithmetic_noise<T>(kernel_.order());
  }

  const Problem& problem_;
  Indices rows_;
  const Context& context_;
  double scale_ = 0;
  Matrix kernel_;
  Doubt noise_;  // its mean on the diagonal

  // Of the latest system.
  Centring centring_;
  Tensor<double> kernel_times_unit_;

 private:
  RidgeSystem<T> projected(Matrix kernel) {
    const Index count = kernel.order();
    centring_ = Centring{problem_, rows_.first(count)};
    const Tensor<double>& unit = centring_.unit;
    kernel_times_unit_ = Tensor<double>(count, 1);
    if (problem_.intercept) {  // PKP + s u u^T = K - u a^T - a u^T, where a = Ku - (u^T K u + s) u / 2
      Tensor<double> a = kernel_times_unit_ = times_unit(kernel);
      map(a) -= ((map(a) * map(unit)).sum() + scale_) / 2 * map(unit);
      Tensor<T> u_a_u(count, 3);
      for (const Index col : {0, 1, 2}) copy((col == 1 ? a : unit).view(), u_a_u.view().col_range(col, 1));
      backend::update<T>(kernel, u_a_u.view().col_range(0, 2), u_a_u.view().col_range(1, 2),
                         backend::Store::subtract);
    }
    return {std::move(kernel), centring_.targets.cast<T>()};
  }

  /// Ku, summed in double.
  Tensor<double> times_unit(const Matrix& kernel) const {
    const Tensor<double>& unit = centring_.unit;
    Tensor<double> result(kernel.order(), 1);
    for (Index i = 0; i < kernel.tile_rows(); ++i) {
      for (Index j = 0; j <= i; ++j) {
        const MatrixView<const T> tile = kernel.tile(i, j);
        for (Index r = 0; r < tile.rows; ++r) {
          const Index row = i * backend::tile_size + r;
          const Index length = i == j ? r : tile.cols;  // of the part below the diagonal
          const auto entries = map(tile.row(r).first(length)).template cast<double>();
          result[row] += (entries * map(unit.values().subspan(j * backend::tile_size, length))).sum();
          map(result.values().subspan(j * backend::tile_size, length)) += unit[row] * entries;
          if (i == j) result[row] += tile(r, r) * unit[row];
        }
      }
    }
    return result;
  }
};

}  // namespace celm
