#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include <celm/core/random.hpp>
#include <celm/eval/calibration.hpp>
#include <celm/eval/metrics.hpp>
#include <celm/solvers/problem.hpp>

namespace celm {

/// How one lambda did on rows that its fit had not seen.
struct Validation {
  double lambda = 0;
  Index samples = 0;
  double loss = 0;       ///< calibrated log loss for classes, otherwise the mean squared error
  double accuracy = 0;   ///< for classes
  double sharpness = 0;  ///< for classes: what calibrates their softmax
};

/// The rows of positive weight in random order, with each group's rows together.
inline std::vector<Index> shuffled_rows(const Problem& problem, std::uint64_t seed) {
  std::vector<std::pair<std::uint64_t, Index>> keyed;
  for (Index row = 0; row < problem.features.size(); ++row) {
    const Index group = problem.groups.empty() ? row : problem.groups[row];
    if (problem.weight(row) > 0) keyed.emplace_back(Random::derive(seed, static_cast<std::uint64_t>(group)), row);
  }
  std::ranges::sort(keyed);
  std::vector<Index> rows(keyed.size());
  std::ranges::transform(keyed, rows.begin(), [](const auto& entry) { return entry.second; });
  return rows;
}

/// The count nearest to `wanted` of last rows that splits no group and leaves some rows over, or 0 if there is
/// none.
inline Index whole_groups_at_end(const Problem& problem, Indices rows, Index wanted) {
  const Index count = std::ssize(rows);
  const auto is_border = [&](Index i) {
    return i > 0 && i < count && (problem.groups.empty() || problem.groups[rows[i - 1]] != problem.groups[rows[i]]);
  };
  for (Index offset = 0; offset < count; ++offset) {
    for (const Index border : {count - wanted - offset, count - wanted + offset}) {
      if (is_border(border)) return count - border;
    }
  }
  return 0;
}

/// How many of the last rows to hold out: about a fifth, or 10,000 if that is less.
inline Index holdout_size(const Problem& problem, Indices rows) {
  const Index size = whole_groups_at_end(problem, rows, std::clamp<Index>(std::ssize(rows) / 5, 1, 10'000));
  if (size == 0) throw Error("choosing lambda needs at least two samples from different groups: give a lambda");
  return size;
}

/// 2 * reach + 1 lambdas, two to a decade, around the middle one.
inline std::vector<double> lambda_grid(double middle, int reach) {
  std::vector<double> lambdas;
  for (int k = -reach; k <= reach; ++k) lambdas.push_back(middle * std::pow(10, k / 2.0));
  return lambdas;
}

/// The middle of the first grid, for centred rows with that mean square.
inline double typical_lambda(double scale) { return scale > 0 ? 1e-3 * scale : 1; }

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
    Validation& result = results[k] = {.lambda = lambdas[k], .samples = scores.rows};
    if (labels.empty()) {
      for (Index i = 0; i < scores.rows; ++i) {
        result.loss += shares[i] * (map(scores.row(i)) - map(targets.view().row(i))).square().mean();
      }
    } else {
      const Calibration calibration = calibrate(scores, labels, shares);
      result.loss = calibration.loss;
      result.sharpness = calibration.sharpness;
      for (Index i = 0; i < scores.rows; ++i)
        result.accuracy += best_of(scores.row(i)) == labels[i] ? shares[i] : 0;
    }
    if (std::isnan(result.loss)) result.loss = std::numeric_limits<double>::infinity();
  });
  return results;
}

/// The largest lambda that is as good as the best. For classes that means within a hundredth, plus the cost of one
/// doubtful sample: when near-duplicates make every lambda look perfect, the smallest must not win by a hair.
inline Validation choose(const Problem& problem, std::vector<Validation> candidates) {
  std::ranges::sort(candidates, std::greater{}, &Validation::lambda);
  const Validation best = std::ranges::min(candidates, {}, &Validation::loss);
  const double slack = problem.labels.empty() ? 0 : std::min(1 / static_cast<double>(best.samples), 0.01);
  return *std::ranges::find_if(candidates,
                               [&](const Validation& one) { return one.loss <= 1.01 * best.loss + slack; });
}

}  // namespace celm
