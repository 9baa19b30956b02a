#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include <celm/eval/calibration.hpp>
#include <celm/eval/metrics.hpp>
#include <celm/solvers/problem.hpp>
#include <celm/solvers/solver.hpp>

namespace celm {

/// 2 * reach + 1 lambdas, two to a decade, around the middle one.
inline std::vector<double> lambda_grid(double middle, int reach) {
  std::vector<double> lambdas;
  for (int k = -reach; k <= reach; ++k) lambdas.push_back(middle * std::pow(10, k / 2.0));
  return lambdas;
}

/// The middle of the first grid, for centred rows with that mean square.
inline double typical_lambda(const Problem& problem, double scale) {
  return scale > 0 ? (problem.is_kernel ? 0.1 : 1e-3) * scale : 1;
}

/// The squared error of one-hot scores, except that being beyond the target costs nothing. It follows accuracy more
/// closely than the squared error or the log loss, which both favour too large a lambda.
inline double squared_hinge(std::span<const double> scores, Index label) {
  const double own = scores[label];
  return map(scores).max(0).square().sum() - std::pow(std::max(own, 0.0), 2) + std::pow(std::max(1 - own, 0.0), 2);
}

/// Each output's squared error as a share of its targets' variance, so that its unit does not matter, and then the
/// mean of those. The rows' shares sum to 1.
inline double unexplained_share(ConstView<double> outputs, ConstView<double> targets,
                                std::span<const double> shares) {
  double total = 0;
  for (Index k = 0; k < outputs.cols; ++k) {
    const auto mean_of = [&](const auto& column) { return (map(shares) * column.transpose()).sum(); };
    const auto all = map(targets);
    const auto truth = all.col(k);
    const double variance = truth.minCoeff() < truth.maxCoeff() ? mean_of((truth - mean_of(truth)).square()) : 1;
    total += mean_of((map(outputs).col(k) - truth).square()) / variance;
  }
  return total / static_cast<double>(outputs.cols);
}

/// Judges the outputs for held-out rows. Those of each lambda stand side by side.
inline std::vector<Validation> validate(const Problem& problem, Indices rows, ConstView<double> outputs,
                                        std::span<const double> lambdas) {
  std::vector<double> shares;
  std::vector<Index> labels;
  const double total = problem.total_weight(rows);
  for (const Index row : rows) {
    shares.push_back(problem.weight(row) / total);
    if (!problem.labels.empty()) labels.push_back(problem.labels[row]);
  }
  const Tensor<double> targets = labels.empty() ? problem.targets.gather<double>(rows) : Tensor<double>{};
  std::vector<Validation> results(lambdas.size());
  parallel_for(std::ssize(lambdas), [&](Index k) {
    const auto scores = outputs.col_range(k * problem.outputs(), problem.outputs());
    Validation& result = results[k] = {.lambda = lambdas[k],
                                       .samples = scores.rows,
                                       .rows = {std::from_range, rows},
                                       .outputs = Tensor<float>::from(scores)};
    if (labels.empty()) {
      result.loss = unexplained_share(scores, targets, shares);
    } else {
      for (Index i = 0; i < scores.rows; ++i) {
        result.loss += shares[i] * squared_hinge(scores.row(i), labels[i]);
        result.accuracy += best_of(scores.row(i)) == labels[i] ? shares[i] : 0;
      }
      result.accuracy = std::min(result.accuracy, 1.0);  // the shares may sum to a little more
      if (map(scores).allFinite()) {
        const Calibration calibration = calibrate(scores, labels, shares);
        result.log_loss = calibration.loss;
        result.sharpness = calibration.sharpness;
        result.top_scores = sorted_top_scores(scores);
      } else {
        result.loss = result.log_loss = std::numeric_limits<double>::infinity();
      }
    }
    if (std::isnan(result.loss)) result.loss = std::numeric_limits<double>::infinity();
  });
  return results;
}

/// The largest lambda that is as good as the best: within a hundredth and, for classes, the cost of one doubtful
/// sample. Numbers that are right to five or six digits are as good as any.
/// Near-duplicates make every lambda get all rows right, and the smallest fit them best. That must not
/// decide, so among faultless ones the calibrated log loss will do too, which cares little for the margin.
inline Validation choose(const Problem& problem, std::vector<Validation> candidates) {
  std::ranges::sort(candidates, std::greater{}, &Validation::lambda);
  const double least_loss = std::ranges::min(candidates, {}, &Validation::loss).loss;
  const double least_log_loss = std::ranges::min(candidates, {}, &Validation::log_loss).log_loss;
  const double slack =
      problem.labels.empty() ? 1e-11 : std::min(1 / static_cast<double>(candidates.front().samples), 0.01);
  return *std::ranges::find_if(candidates, [&](const Validation& one) {
    return one.loss <= 1.01 * least_loss + slack ||
           (one.accuracy > 1 - 1e-9 && one.log_loss <= 1.01 * least_log_loss + slack);
  });
}

}  // namespace celm
