#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include <celm/solvers/column_blocks.hpp>
#include <celm/solvers/dual_equations.hpp>

namespace celm {

/// (Z Z^T + lambda I) A = T and B = Z^T A, where Z has the rows sqrt(w) (h - c): the form for fewer rows than
/// features. Both products use the same rounded Z.
template <class Block>
class DualForm : public DualEquations<typename Block::Value> {
 public:
  using T = Block::Value;
  static constexpr std::string_view name = "dual";

  /// `rows` end in a random sample. `copies_matrix` says that `system` will be called, for the memory check.
  DualForm(const Problem& problem, Indices rows, const Context& context, bool copies_matrix)
      : Base(problem, rows, context), blocks_(plan(copies_matrix)) {
    const Index count = std::ssize(rows);
    this->kernel_ = Matrix{count};
    blocks_.for_each("kernel matrix", [&](const Block& block, Indices /*columns*/) {
      block.add_gram_to(this->kernel_);
      for (Index i = 0; i < count; ++i) this->noise_.rounding += block.noise(i) / static_cast<double>(count);
    });
    this->measure_arithmetic_noise();
  }

  /// The solution may hold several fits side by side.
  Affine head(const Tensor<T>& solution) {
    const Index fits = solution.cols();
    auto exact = solution.template cast<double>();
    this->centring_.project_out(exact);
    Tensor<T> factors(solution.rows(), fits + 1);  // [A, u]: the last row of the product gives the mean
    copy(exact.view(), factors.view());
    copy(this->centring_.unit.view(), factors.view().col_range(fits, 1));

    const Tensor<double> products = transposed_product(factors);
    return this->centring_.head(Tensor<double>::from(products.view().row_range(0, fits)), blocks_.centre(),
                                products.view().row(fits), context_);
  }

 private:
  using Base = DualEquations<T>;
  using Base::context_, Base::problem_, Base::rows_, Base::scale_;
  using typename Base::Matrix;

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

  /// F^T Z, for the leading rows of Z.
  Tensor<double> transposed_product(const Tensor<T>& factors) {
    constexpr Index band = 96;        // rows of Z that are restored at a time, and stay in cache
    constexpr Index group = 256;      // columns of F in one sum
    constexpr Index least_sums = 16;  // for threads to share: where groups are few, the rows are split too
    const Index groups = divide_up(factors.cols(), group);
    const Index part_rows = round_up(divide_up(factors.rows(), divide_up(least_sums, groups)), band);
    const Index parts = divide_up(factors.rows(), part_rows);
    Tensor<double> result(factors.cols(), problem_.width());
    blocks_.for_each("weights", [&](const Block& block, Indices columns) {
      std::vector<Tensor<T>> sums(groups * parts);
      parallel_for(groups * parts, [&](Index task) {
        const Index top = task % parts * part_rows;
        const auto own = factors.view().col_range(task / parts * group, group).row_range(top, part_rows);
        sums[task] = Tensor<T>(own.cols, block.depth());
        auto restored = Tensor<T>::uninitialized({std::min(band, own.rows), block.depth()});
        for (Index first = 0; first < own.rows; first += band) {
          const auto some = own.row_range(first, band);
          block.get_rows(top + first, restored.view().row_range(0, some.rows));
          backend::multiply<T>(backend::transposed(some), restored.view().row_range(0, some.rows),
                               sums[task].view(), backend::Store::add);
        }
      });
      parallel_for(factors.cols(), [&](Index k) {
        for (Index part = 0; part < parts; ++part) {
          const std::span<const T> sum = sums[k / group * parts + part].view().row(k % group);
          for (Index c = 0; c < block.depth(); ++c) result(k, columns[c]) += sum[c];
        }
      });
    });
    return result;
  }

  ColumnBlocks<Block> blocks_;
};

}  // namespace celm
