#pragma once

#include <cstdint>

#include <celm/backend/symmetric.hpp>
#include <celm/core/context.hpp>
#include <celm/core/tensor.hpp>

namespace celm::backend {

/// `count` vectors of `depth` values, each scaled by its largest magnitude and rounded to -127 ... 127.
/// Their products are exact in integers, on any instruction set.
///
/// Layout: a panel holds 16 vectors. Each 64-byte line of it holds four consecutive values of each of the 16,
/// which is what AMX and VNNI multiply. The count is padded to 32 and the depth to 64, with zeros.
class RoundedBlock {
 public:
  using Value = float;
  static constexpr Index max_depth = 2048;
  static constexpr Index bytes_per_value = 1;
  static constexpr Precision precision = Precision::int8;

  RoundedBlock(Index count, Index depth);

  Index count() const { return count_; }
  Index depth() const { return depth_; }

  /// What one integer step of a vector stands for.
  float step(Index vector) const { return steps_[vector]; }

  /// The expected sum of squares of a vector's rounding errors.
  double noise(Index vector) const { return static_cast<double>(depth_) * step(vector) * step(vector) / 12; }

  /// Rounds each column of `values` to a vector, on celm's threads.
  static RoundedBlock of_columns(ConstView<float> values);

  /// Rounds the vectors from `first` on, one from each row of `values`. Threads may set separate ranges.
  void set_rows(Index first, ConstView<float> values);

  /// The rounded vectors from `first` on, one in each row of `values`.
  void get_rows(Index first, MatrixView<float> values) const;

  /// Adds the dot product of vectors i and j to entry (i, j), on celm's threads.
  void add_gram_to(SymmetricMatrix<float>& matrix) const;

  /// Whether this CPU multiplies rounded values faster than floats.
  static bool is_accelerated();

  /// About how many times as fast.
  static double speedup();

 private:
  Index count_;
  Index depth_;
  Tensor<std::int32_t> panels_;  // a row for each panel; a word is four values
  Tensor<float> steps_;
};

}  // namespace celm::backend
