#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include <celm/solvers/affine.hpp>
#include <celm/solvers/column_blocks.hpp>
#include <celm/solvers/system.hpp>

namespace celm {

/// (Z Z^T + lambda I) A = T and B = Z^T A, where Z has the rows sqrt(w) (h - c): the form for fewer rows than
/// features. Both products use the same rounded Z.
///
/// An intercept projects the unit vector u, along sqrt(w), out of the kernel matrix and the targets. The matrix
/// then gets `scale()` as its eigenvalue along u, in place of a zero that would spoil the factorisation.
template <class Block>
class DualForm {
 public:
  using T = typename Block::Value;
  static constexpr std::string_view name = "dual";

  /// `rows` end in a random sample. `copies_matrix` says that `system` will be called, for the memory check.
  DualForm(const Problem& problem, Indices rows, const Context& context, bool copies_matrix)
      : problem_(problem), rows_(rows), context_(context), blocks_(plan(copies_matrix)), kernel_(std::ssize(rows)) {
    const Index count = std::ssize(rows);
    blocks_.for_each("kernel matrix", [&](const Block& block, Indices /*columns*/) {
      block.add_gram_to(kernel_);
      for (Index i = 0; i < count; ++i) noise_.rounding += block.noise(i) / static_cast<double>(count);
    });
    for (Index i = 0; i < count; ++i) noise_.arithmetic += kernel_(i, i) / static_cast<double>(count);
    noise_.arithmetic *= arithmetic_noise<T>(count);
  }

  double scale() const { return scale_; }

  RidgeSystem<T> system(Index count) { return projected(kernel_.leading(count)); }
  RidgeSystem<T> final_system() { return projected(std::move(kernel_)); }

  /// u for the latest system, or zeros without an intercept.
  const Tensor<double>& unit() const { return unit_; }

  /// The solution may hold several fits side by side.
  Affine head(const Tensor<T>& solution) {
    const Index fits = solution.cols();
    auto exact = solution.template cast<double>();
    project_out(exact);
    Tensor<T> factors(solution.rows(), fits + 1);  // [A, u]: the last row of the product gives the mean
    copy(exact.view(), factors.view());
    copy(std::as_const(unit_).view(), factors.view().col_range(fits, 1));

    const Tensor<double> products = transposed_product(factors);
    auto weights = Tensor<double>::from(products.view().row_range(0, fits));
    if (!problem_.intercept) return {context_.keep(std::move(weights))};

    auto mean = blocks_.centre().template cast<double>();
    map(mean.values()) += map(products.view().row(fits)) / root_weight_;
    Tensor<double> bias = backend::product<double>(mean, backend::transposed(weights));
    for (Index j = 0; j < fits; ++j) bias[j] = target_means_[j % problem_.outputs()] - bias[j];
    return {context_.keep(std::move(weights)), context_.keep(std::move(bias).reshaped({fits}))};
  }

  /// Noise adds to the kernel's diagonal as lambda does, and may be a tenth of it.
  Doubt doubt(const Tensor<T>& /*solution*/, const Tensor<T>& /*sides*/, double lambda) const {
    return {10 * noise_.rounding / lambda, 10 * noise_.arithmetic / lambda};
  }

 private:
  using Matrix = backend::SymmetricMatrix<T>;

  ColumnBlocks<Block> plan(bool copies_matrix) {
    const Index count = std::ssize(rows_);
    const Index pilot_rows = std::min<Index>(count, 256);
    const double spare = context_.spare_memory(
        (copies_matrix ? 2 : 1) * Matrix::bytes(count) + ColumnBlocks<Block>::least_bytes(count, problem_.width()) +
            static_cast<double>(pilot_rows * problem_.width()) * sizeof(T),
        concat("a ridge fit of ", count, " samples of ", problem_.width(), " features"));
    const Pilot<T> pilot{problem_.features, rows_.last(pilot_rows), problem_.intercept};
    scale_ = pilot.mean_square * problem_.total_weight(rows_) / static_cast<double>(count);
    return {problem_, rows_, pilot, 0.9 * spare, context_};
  }

  /// Takes u out of each column, and returns how much of it there was.
  Tensor<double> project_out(Tensor<double>& columns) const {
    Tensor<double> along = backend::product<double>(backend::transposed(unit_), columns);
    backend::multiply<double>(unit_, along, columns.view(), backend::Store::subtract);
    return along;
  }

  RidgeSystem<T> projected(Matrix kernel) {
    const Index count = kernel.order();
    const Indices rows = rows_.first(count);
    root_weight_ = std::sqrt(problem_.total_weight(rows));
    unit_ = Tensor<double>(count, 1);
    for (Index i = 0; i < count && problem_.intercept; ++i)
      unit_[i] = std::sqrt(problem_.weight(rows[i])) / root_weight_;
    Tensor<double> targets = problem_.weighted_targets<double>(rows).reshaped({count, problem_.outputs()});
    target_means_ = project_out(targets);
    map(target_means_) /= root_weight_;

    if (problem_.intercept) {  // PKP + s u u^T = K - u a^T - a u^T, where a = Ku - (u^T K u + s) u / 2
      Tensor<double> a = times_unit(kernel);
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

  /// F^T Z, for the leading rows of Z.
  Tensor<double> transposed_product(const Tensor<T>& factors) {
    constexpr Index band = 96;       // rows of Z that are restored at a time, and stay in cache
    constexpr Index max_parts = 16;  // separate sums, for threads to share
    const Index part_rows = round_up(divide_up(factors.rows(), max_parts), band);
    Tensor<double> result(factors.cols(), problem_.width());
    blocks_.for_each("weights", [&](const Block& block, Indices columns) {
      std::vector<Tensor<T>> sums(divide_up(factors.rows(), part_rows));
      parallel_ranges(factors.rows(), part_rows, [&](Index top, Index count) {
        Tensor<T>& sum = sums[top / part_rows] = Tensor<T>(factors.cols(), block.depth());
        auto restored = Tensor<T>::uninitialized({band, block.depth()});
        for (Index first = top; first < top + count; first += band) {
          const auto some = factors.view().row_range(first, band);
          block.get_rows(first, restored.view().row_range(0, some.rows));
          backend::multiply<T>(backend::transposed(some), restored.view().row_range(0, some.rows), sum.view(),
                               backend::Store::add);
        }
      });
      for (const Tensor<T>& sum : sums) {
        for (Index k = 0; k < sum.rows(); ++k) {
          for (Index c = 0; c < sum.cols(); ++c) result(k, columns[c]) += sum(k, c);
        }
      }
    });
    return result;
  }

  const Problem& problem_;
  Indices rows_;
  const Context& context_;
  double scale_ = 0;  // set by `plan`, so it comes before `blocks_`
  ColumnBlocks<Block> blocks_;
  Matrix kernel_;
  Doubt noise_;  // its mean on the diagonal

  // Of the latest system.
  double root_weight_ = 0;
  Tensor<double> unit_;
  Tensor<double> target_means_;
};

}  // namespace celm
