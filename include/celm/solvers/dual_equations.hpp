#pragma once

#include <cmath>
#include <utility>

#include <celm/solvers/affine.hpp>
#include <celm/solvers/problem.hpp>
#include <celm/solvers/system.hpp>

namespace celm {

/// (K + lambda I) A = sqrt(w) T, with one equation for each row: what `DualForm` and `KernelForm` share. They
/// differ in where the weighted kernel matrix K comes from, and in what A stands for.
///
/// An intercept projects the unit vector u, along sqrt(w), out of the kernel matrix and the targets. The matrix
/// then gets `scale()` as its eigenvalue along u, in place of a zero that would spoil the factorisation.
template <Scalar T>
class DualEquations {
 public:
  double scale() const { return scale_; }
  RidgeSystem<T> system(Index count) { return projected(kernel_.leading(count)); }
  RidgeSystem<T> final_system() { return projected(std::move(kernel_)); }

  /// u for the latest system, or zeros without an intercept.
  const Tensor<double>& unit() const { return unit_; }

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
    const Index count = kernel_.order();
    for (Index i = 0; i < count; ++i) noise_.arithmetic += kernel_(i, i) / static_cast<double>(count);
    noise_.arithmetic *= arithmetic_noise<T>(count);
  }

  /// The head with those weights, whose outputs without an intercept would have that weighted mean.
  Affine head_with(Tensor<double> weights, Tensor<double> mean_outputs) const {
    if (!problem_.intercept) return {context_.keep(std::move(weights))};
    const Index fits = weights.rows();
    for (Index j = 0; j < fits; ++j) mean_outputs[j] = target_means_[j % problem_.outputs()] - mean_outputs[j];
    return {context_.keep(std::move(weights)), context_.keep(std::move(mean_outputs).reshaped({fits}))};
  }

  /// Takes u out of each column, and returns how much of it there was.
  Tensor<double> project_out(Tensor<double>& columns) const {
    Tensor<double> along = backend::product<double>(backend::transposed(unit_), columns);
    backend::multiply<double>(unit_, along, columns.view(), backend::Store::subtract);
    return along;
  }

  const Problem& problem_;
  Indices rows_;
  const Context& context_;
  double scale_ = 0;
  Matrix kernel_;
  Doubt noise_;  // its mean on the diagonal

  // Of the latest system.
  double root_weight_ = 0;
  Tensor<double> unit_;
  Tensor<double> kernel_times_unit_;
  Tensor<double> target_means_;

 private:
  RidgeSystem<T> projected(Matrix kernel) {
    const Index count = kernel.order();
    const Indices rows = rows_.first(count);
    kernel_times_unit_ = Tensor<double>(count, 1);
    root_weight_ = std::sqrt(problem_.total_weight(rows));
    unit_ = Tensor<double>(count, 1);
    for (Index i = 0; i < count && problem_.intercept; ++i)
      unit_[i] = std::sqrt(problem_.weight(rows[i])) / root_weight_;
    Tensor<double> targets = problem_.weighted_targets<double>(rows).reshaped({count, problem_.outputs()});
    target_means_ = project_out(targets);
    map(target_means_) /= root_weight_;

    if (problem_.intercept) {  // PKP + s u u^T = K - u a^T - a u^T, where a = Ku - (u^T K u + s) u / 2
      Tensor<double> a = kernel_times_unit_ = times_unit(kernel);
      map(a) -= ((map(a) * map(unit_)).sum() + scale_) / 2 * map(unit_);
      Tensor<T> u_a_u(count, 3);
      for (const Index col : {0, 1, 2}) copy((col == 1 ? a : unit_).view(), u_a_u.view().col_range(col, 1));
      backend::update<T>(kernel, u_a_u.view().col_range(0, 2), u_a_u.view().col_range(1, 2),
                         backend::Store::subtract);
    }
    return {std::move(kernel), targets.cast<T>()};
  }

  /// Ku, summed in double.
  Tensor<double> times_unit(const Matrix& kernel) const {
    Tensor<double> result(kernel.order(), 1);
    for (Index i = 0; i < kernel.tile_rows(); ++i) {
      for (Index j = 0; j <= i; ++j) {
        const MatrixView<const T> tile = kernel.tile(i, j);
        for (Index r = 0; r < tile.rows; ++r) {
          const Index row = i * backend::tile_size + r;
          const Index length = i == j ? r : tile.cols;  // of the part below the diagonal
          const auto entries = map(tile.row(r).first(length)).template cast<double>();
          result[row] += (entries * map(unit_.values().subspan(j * backend::tile_size, length))).sum();
          map(result.values().subspan(j * backend::tile_size, length)) += unit_[row] * entries;
          if (i == j) result[row] += tile(r, r) * unit_[row];
        }
      }
    }
    return result;
  }
};

}  // namespace celm
