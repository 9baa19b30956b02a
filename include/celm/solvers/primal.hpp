#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <celm/backend/rounded_block.hpp>
#include <celm/solvers/affine.hpp>
#include <celm/solvers/normal_equations.hpp>
#include <celm/solvers/pilot.hpp>
#include <celm/solvers/principal.hpp>
#include <celm/solvers/problem.hpp>
#include <celm/solvers/running_sums.hpp>
#include <celm/solvers/system.hpp>

namespace celm {

/// (H^T H + lambda I) B = H^T T, summed over blocks of rows, so that memory does not grow with their number.
///
/// With z = sqrt(w) (h - c) for a pilot's centre c, and V the pilot's leading principal directions, each row
/// becomes
///
///     [ z - z V^T V,  z V^T,  sqrt(w) | sqrt(w) t ]
///
/// and one Gram matrix of these holds everything that the solution needs, all from the same rounded values. Taking
/// V out does not change the ridge problem, but leaves the few bits of each column to what tells samples apart.
template <class Block>
class PrimalForm {
 public:
  using T = Block::Value;
  static constexpr std::string_view name = "primal";
  static constexpr Index block_rows = backend::RoundedBlock::max_depth;
  static constexpr Index max_directions = std::same_as<T, float> ? 64 : 0;

  /// `rows` end in a random sample. `copies_matrix` says that `system` will be called, for the memory check.
  PrimalForm(const Problem& problem, Indices rows, const Context& context, bool copies_matrix)
      : problem_(problem), rows_(rows), context_(context), width_(problem.width()) {
    const Index columns = width_ + max_directions + 1;
    const double block =
        static_cast<double>(std::min(block_rows, std::ssize(rows)) * (columns + problem.outputs()));
    context.spare_memory(
        (copies_matrix ? 2 : 1) * Matrix::bytes(columns, problem.outputs()) + block * (sizeof(T) + 1),
        concat("a ridge fit of ", width_, " features"));

    Pilot<T> pilot{problem.features, rows.last(std::min<std::size_t>(block_rows, rows.size())), problem.intercept};
    centre_ = std::move(pilot.centre);
    outlier_square_ = pilot.outlier_square;
    scale_ = pilot.mean_square * problem.total_weight(rows) / static_cast<double>(rows.size());
    if constexpr (max_directions > 0) {
      directions_ = principal_directions(pilot.rows, max_directions, context.random()).vectors.template cast<T>();
    }
    if (problem.needs_sums())
      pilot_key_ =
          fingerprint(std::array{fingerprint(pilot.rows.values()), fingerprint(centre_.values()),
                                 fingerprint(directions_.values()), static_cast<std::uint64_t>(Block::precision)});
    pilot.rows = {};
    order_ = width_ + directions_.rows();
    sums_.gram = Matrix{order_ + 1, problem.outputs()};
    sums_.rounding.resize(sums_.gram.rows());
  }

  double scale() const { return scale_; }

  RidgeSystem<T> system(Index count) {
    accumulate(count);
    Tensor<T> sides = read_border();
    return centred({sums_.gram.leading(order_), std::move(sides)});
  }

  RidgeSystem<T> final_system() {
    accumulate(std::ssize(rows_));
    Tensor<T> sides = read_border();
    sums_.gram.shrink(order_);
    return centred({std::move(sums_.gram), std::move(sides)});
  }

  /// The solution may hold several fits side by side.
  Affine head(const Tensor<T>& solution) const {
    using backend::Store, backend::transposed;
    const auto x = solution.template cast<double>();
    auto weights = Tensor<double>::from_transposed(x.view().row_range(0, width_));
    if (directions_.rows() > 0) {  // B = (I - V^T V) X_rest + V^T X_directions
      const auto v = directions_.template cast<double>();
      auto along = Tensor<double>::from_transposed(x.view().row_range(width_, order_));
      backend::multiply<double>(weights, transposed(v), along.view(), Store::subtract);
      backend::multiply<double>(along, v, weights.view(), Store::add);
    }
    if (!problem_.intercept) return {context_.keep(std::move(weights))};

    Tensor<double> bias = backend::product<double>(means_, x);
    backend::multiply<double>(centre_.template cast<double>(), transposed(weights), bias.view(), Store::add);
    for (Index j = 0; j < x.cols(); ++j) bias[j] = target_means_[j % problem_.outputs()] - bias[j];
    return {context_.keep(std::move(weights)), context_.keep(std::move(bias).reshaped({x.cols()}))};
  }

  /// The latest system, not yet factorised, in terms of the features themselves. With h = r + aV,
  /// H^T H = R^T R + PV + (PV)^T, where P = R^T A + V^T A^T A / 2.
  NormalEquations equations(const RidgeSystem<T>& system) const {
    using backend::Store, backend::transposed;
    context_.spare_memory(Matrix::bytes(order_) + 2 * backend::SymmetricMatrix<double>::bytes(width_),
                          concat("the training state of ", width_, " features"));
    const Index count = directions_.rows();
    backend::SymmetricMatrix<double> scatter{width_};
    for (Index i = 0; i < scatter.tile_rows(); ++i) {
      for (Index j = 0; j <= i; ++j) {
        const MatrixView<double> tile = scatter.tile(i, j);
        copy(system.matrix.tile(i, j).row_range(0, tile.rows).col_range(0, tile.cols), tile);
      }
    }
    auto cross = Tensor<double>::from(system.sides.view().row_range(0, width_));
    auto means = Tensor<double>::from(means_.view().col_range(0, width_));
    map(means) += map(centre_).template cast<double>();
    if (count > 0) {
      const auto v = directions_.template cast<double>();
      Tensor<double> p_v_p(3 * count, width_);  // the rows of P^T, V and P^T
      Tensor<double> half(count, count);
      for (Index k = 0; k < count; ++k) {
        for (Index j = 0; j < width_; ++j) p_v_p(k, j) = system.matrix(width_ + k, j);
        for (Index j = 0; j <= k; ++j) half(k, j) = half(j, k) = system.matrix(width_ + k, width_ + j) / 2;
      }
      const auto part = [&](Index first, Index parts) {
        return p_v_p.view().row_range(first * count, parts * count);
      };
      backend::multiply<double>(half, v, part(0, 1), Store::add);
      copy(v.view(), part(1, 1));
      copy(part(0, 1), part(2, 1));
      backend::update<double>(scatter, transposed(part(0, 2)), transposed(part(1, 2)), Store::add);
      backend::multiply<double>(transposed(v), Tensor<double>::from(system.sides.view().row_range(width_, count)),
                                cross.view(), Store::add);
      backend::multiply<double>(means_.view().col_range(width_, count), v, means.view(), Store::add);
    }
    return {total_weight_, scatter.packed(), std::move(cross), std::move(means).reshaped({width_}),
            Tensor{target_means_}.reshaped({problem_.outputs()})};
  }

  /// Noise D_j in column j adds D_j |B_j|^2 to the loss, which must be small beside the residual.
  Doubt doubt(const Tensor<T>& solution, const Tensor<T>& sides, double lambda) const {
    // Taking V out leaves errors of the size of the whole row in the rest, however small that is.
    const double row_noise = std::pow(std::numeric_limits<T>::epsilon(), 2) * scale_ *
                             static_cast<double>(rows_.size()) / static_cast<double>(width_);
    Doubt added;
    double penalty = 0;
    double explained = 0;
    for (Index j = 0; j < order_; ++j) {
      const auto x = map(solution.view().row(j)).template cast<double>();
      const double square = x.square().sum();
      added.rounding += sums_.rounding[j] * square;
      added.arithmetic += (arithmetic_noise<T>(order_) * diagonal_[j] + row_noise) * square;
      penalty += lambda * square;
      explained += (x * map(sides.view().row(j)).template cast<double>()).sum();
    }
    for (Index j = order_; j < std::ssize(sums_.rounding) && problem_.labels.empty(); ++j)
      added.rounding += sums_.rounding[j];
    const double spread = sums_.target_squares - total_weight_ * map(target_means_).square().sum();
    const double bearable =
        0.02 * std::max(spread - explained - penalty, 0.0) + 1e-3 * penalty + std::numeric_limits<double>::min();
    return {added.rounding / bearable, added.arithmetic / bearable};
  }

 private:
  using Matrix = backend::SymmetricMatrix<T>;
  static constexpr bool rounds = Block::precision == Precision::int8;

  /// Adds the rows that are still missing from the first `count`.
  void accumulate(Index count) {
    if (count == added_) return;
    const Indices pending = sums_.begin(problem_, rows_.subspan(added_, count - added_), pilot_key_, context_);
    // A stride of many cache lines would put a column of the block into one cache set.
    auto buffer =
        Tensor<T>::uninitialized({std::min(block_rows, std::ssize(pending)), round_up(sums_.gram.rows(), 32) + 16});
    const auto in_blocks = [&](Indices rows, const auto& add) {
      for (Index first = 0; first < std::ssize(rows); first += block_rows) {
        const Index length = std::min(block_rows, std::ssize(rows) - first);
        add(rows.subspan(first, length), buffer.view().row_range(0, length).col_range(0, sums_.gram.rows()));
      }
    };
    in_blocks(pending.subspan(sums_.done), [&](Indices rows, MatrixView<T> block) {
      context_.report("features", added_ + sums_.done * (count - added_) / std::ssize(pending), std::ssize(rows_));
      const std::vector<double> squares = fill(rows, block);
      for (Index i = 0; i < block.rows; ++i) {
        sums_.target_squares += map(block.row(i).last(problem_.outputs())).template cast<double>().square().sum();
        if (rounds && squares[i] > outlier_square_) {
          sums_.is_outlier[sums_.done + i] = 1;
          map(block.row(i)) = 0;
        }
      }
      add_block(block);
      sums_.advance(problem_, block.rows);
    });
    std::vector<Index> outliers;
    for (std::size_t i = 0; i < pending.size(); ++i) {
      if (sums_.is_outlier[i] != 0) outliers.push_back(pending[i]);
    }
    in_blocks(outliers, [&](Indices rows, MatrixView<T> block) {  // they would set every column's scale
      fill(rows, block);
      backend::add_gram(sums_.gram, backend::transposed(block));
    });
    sums_.end(problem_);
    added_ = count;
  }

  /// Lays the rows out as the class comment shows. Returns each one's |h - c|^2.
  std::vector<double> fill(Indices rows, MatrixView<T> block) const {
    std::vector<double> squares(rows.size());
    const auto rest = block.col_range(0, width_);
    problem_.visit_centred(rows, centre_, [&](Index first, MatrixView<T> chunk, std::span<const double> lengths) {
      copy(chunk, rest.row_range(first, chunk.rows));
      std::ranges::copy(lengths, squares.begin() + first);
    });
    if (directions_.rows() > 0) {
      const auto along = block.col_range(width_, directions_.rows());
      backend::multiply<T>(rest, backend::transposed(directions_), along);
      backend::multiply<T>(along, directions_, rest, backend::Store::subtract);
    }
    for (Index i = 0; i < block.rows; ++i) block(i, order_) = static_cast<T>(std::sqrt(problem_.weight(rows[i])));
    copy(problem_.weighted_targets<T>(rows).view(), block.col_range(order_ + 1, problem_.outputs()));
    return squares;
  }

  void add_block(ConstView<T> block) {
    if constexpr (rounds) {
      const auto rounded = Block::of_columns(block);
      rounded.add_gram_to(sums_.gram);
      for (Index j = 0; j < block.cols; ++j) sums_.rounding[j] += rounded.noise(j);
    } else {
      backend::add_gram(sums_.gram, backend::transposed(block));
    }
  }

  /// Notes the diagonal and the means, which stay zero without an intercept. Returns the centred H^T T.
  Tensor<T> read_border() {
    const Index outputs = problem_.outputs();
    total_weight_ = sums_.gram(order_, order_);
    const double share = problem_.intercept ? 1 / total_weight_ : 0;
    means_ = Tensor<double>(1, order_);
    target_means_ = Tensor<double>(1, outputs);
    diagonal_.resize(order_);
    Tensor<T> sides(order_, outputs);
    for (Index k = 0; k < outputs; ++k) target_means_[k] = share * sums_.gram(order_ + 1 + k, order_);
    for (Index j = 0; j < order_; ++j) {
      diagonal_[j] = sums_.gram(j, j);
      means_[j] = share * sums_.gram(order_, j);
      for (Index k = 0; k < outputs; ++k) {
        sides(j, k) = static_cast<T>(sums_.gram(order_ + 1 + k, j) - sums_.gram(order_, j) * target_means_[k]);
      }
    }
    return sides;
  }

  /// Moves the matrix from the pilot's centre to the exact mean.
  RidgeSystem<T> centred(RidgeSystem<T> system) const {
    if (!problem_.intercept) return system;
    Tensor<T> shift(order_, 1);
    map(shift.values()) = (std::sqrt(total_weight_) * map(means_.values())).template cast<T>();
    backend::update<T>(system.matrix, shift, shift, backend::Store::subtract);
    return system;
  }

  const Problem& problem_;
  Indices rows_;
  const Context& context_;
  Index width_;
  Index order_ = 0;  // the width plus the directions
  Tensor<T> centre_;
  Tensor<T> directions_;
  double outlier_square_ = 0;
  double scale_ = 0;

  Index added_ = 0;
  std::uint64_t pilot_key_ = 0;
  RunningSums<T> sums_;

  // Of the latest system.
  double total_weight_ = 0;
  Tensor<double> means_;
  Tensor<double> target_means_;
  std::vector<double> diagonal_;
};

}  // namespace celm
