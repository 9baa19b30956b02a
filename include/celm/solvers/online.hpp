#pragma once

#include <celm/backend/symmetric.hpp>
#include <celm/solvers/sample_columns.hpp>
#include <celm/solvers/solver.hpp>

namespace celm {

/// OS-ELM (Liang et al. 2006), or recursive least squares, in double. It holds P = (H^T H + lambda I)^-1 and the
/// weights, so it has the ridge solution after every batch, even of one row, without a factorisation of that size.
///
/// With a `forgetting` factor, all earlier rows and lambda count that much less after each further batch.
/// A call that throws may leave part of its batch applied.
class OnlineRidge {
 public:
  explicit OnlineRidge(double lambda, double forgetting = 1) : lambda_(lambda), forgetting_(forgetting) {
    if (!(lambda > 0) || std::isinf(lambda)) throw UsageError("os-elm needs a positive lambda, not ", lambda);
    to_record(Tuning{.forgetting = forgetting});
  }

  /// The first batch decides whether there is an intercept.
  void add(const Problem& batch, const Context& context = {});

  /// Takes out rows that were added, at the weights that they have now.
  void remove(const Problem& batch) {
    require_started();
    apply(batch, rows_of(batch), -1);
  }

  Affine head(const Context& context = {}) const;

 private:
  static constexpr Index step_rows = 256;

  void require_started() const {
    if (weights_.size() == 0) throw Error("os-elm has not seen any rows");
  }

  std::vector<Index> rows_of(const Problem& batch) const;

  /// Around its own mean, the first batch's features tell nothing of the intercept, which is its targets' mean. So
  /// P starts diagonal, with the intercept in row 0.
  void start(const Problem& batch, Indices rows, const Context& context);

  /// With U = P H^T and the gain G = (I + sign HU)^-1 U^T: P -= sign UG, and B += sign G^T (T - HB).
  void apply(const Problem& batch, Indices rows, double sign);

  double lambda_;
  double forgetting_;
  bool intercept_ = true;
  Tensor<double> centre_;
  backend::SymmetricMatrix<double> inverse_;
  Tensor<double> weights_;  // the intercept, then a row for each feature
};

/// Feeds the rows to an `OnlineRidge` in their own order.
Solution solve_online(const Job& job);

}  // namespace celm
