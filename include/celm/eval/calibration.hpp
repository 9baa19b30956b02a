#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include <celm/backend/operations.hpp>
#include <celm/core/eigen.hpp>
#include <celm/data/source.hpp>

namespace celm {

/// Turns scores into probabilities, in place: softmax(sharpness * scores).
template <Scalar T>
void softmax(std::span<T> scores, double sharpness) {
  auto values = map(scores);
  values = (static_cast<T>(sharpness) * (values - values.maxCoeff())).exp();
  values /= values.sum();
}

/// The sharpness of the softmax that best explains held-out labels, and its mean log loss.
struct Calibration {
  double sharpness = 1;
  double loss = std::numeric_limits<double>::infinity();
};

/// Newton's method on the log loss, which is convex in the sharpness. As in Platt scaling, 1 / (n + 2) of each
/// label is spread over all classes, so that the answer is finite when every sample is right.
inline Calibration calibrate(ConstView<double> scores, Indices labels, std::span<const double> weights) {
  constexpr double max_sharpness = 1000;
  const double doubt = 1 / static_cast<double>(scores.rows + 2);
  const double total = map(weights).sum();

  Tensor<double> gaps(scores.rows, scores.cols);  // score - the best score
  double target = 0;                              // the mean gap of the true class
  for (Index i = 0; i < scores.rows; ++i) {
    auto gap = map(gaps.view().row(i));
    gap = map(scores.row(i)) - map(scores.row(i)).maxCoeff();
    target += weights[i] / total * ((1 - doubt) * gap[labels[i]] + doubt * gap.mean());
  }
  if (!std::isfinite(target)) return {};

  const Index band = divide_up(4096, scores.cols);  // rows whose odds stay in cache
  Tensor<double> odds(band, scores.cols);
  Calibration result{.sharpness = 8};
  for (int step = 0; step < 30; ++step) {
    result.loss = -result.sharpness * target;
    double slope = -target;
    double curvature = std::numeric_limits<double>::min();
    for (Index i = 0; i < scores.rows; ++i) {
      if (i % band == 0) {
        const auto some = gaps.view().row_range(i, band);
        map(odds.view().row_range(0, some.rows)) = result.sharpness * map(some);
        backend::activate<double>(Activation::exp, odds.values().first(some.rows * some.cols));
      }
      const auto gap = map(gaps.view().row(i));
      const auto odd = map(odds.view().row(i % band));
      const double sum = odd.sum();
      const double mean = (odd * gap).sum() / sum;
      result.loss += weights[i] / total * std::log(sum);
      slope += weights[i] / total * mean;
      curvature += weights[i] / total * (odd * (gap - mean).square()).sum() / sum;
    }
    const double now = result.sharpness;
    const double next = std::min(std::clamp(now - slope / curvature, now / 2, now * 2), max_sharpness);
    if (std::abs(next - now) < 1e-3 * now) break;
    result.sharpness = next;
  }
  return result;
}

/// The highest score of each held-out sample, in rising order, thinned evenly to at most 999.
inline std::vector<double> sorted_top_scores(ConstView<double> scores) {
  std::vector<double> tops(scores.rows);
  map(std::span{tops}) = map(scores).rowwise().maxCoeff().transpose();
  std::ranges::sort(tops);
  const Index kept = std::min<Index>(scores.rows, 999);
  for (Index i = 0; i < kept; ++i) tops[i] = tops[(i + 1) * (scores.rows + 1) / (kept + 1) - 1];
  tops.resize(kept);
  return tops;
}

/// The top score that at most `rate` of new samples fall below, if they are like the held-out ones: a new sample is
/// equally likely to land in each of the n + 1 gaps between n of them.
inline double rejection_threshold(std::span<const double> sorted_tops, double rate) {
  const auto gaps = static_cast<std::size_t>(rate * static_cast<double>(sorted_tops.size() + 1));
  return gaps == 0 ? -std::numeric_limits<double>::infinity() : sorted_tops[gaps - 1];
}

}  // namespace celm
