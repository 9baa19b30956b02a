#pragma once

#include <cmath>
#include <vector>

#include <celm/data/sampling.hpp>
#include <celm/eval/calibration.hpp>
#include <celm/layers/sequential.hpp>
#include <celm/solvers/hold_out.hpp>
#include <celm/solvers/ridge.hpp>

namespace celm {

/// Compares small models on a sample of the training data, of which a third is held out, in whole groups.
class Trial {
 public:
  /// The calibrated log loss of each held-out sample.
  using Losses = std::vector<double>;

  Trial(const Dataset& data, Index samples, const Context& context) : context_(context.quiet()) {
    if (data.labels.empty()) return;
    const Dataset some = stratified_sample(data, samples, context.seed);
    const Problem problem = Problem::classification(some);
    const std::vector<Index> rows = shuffled_rows(problem, context.seed);
    const auto border = rows.end() - whole_groups_at_end(problem, rows, std::ssize(rows) / 3);
    fitted_ = some.subset({rows.begin(), border});
    held_out_ = some.subset({border, rows.end()});
  }

  /// Whether there are enough samples to tell anything.
  bool is_possible() const { return std::min(fitted_.size(), held_out_.size()) >= 20; }

  Index fitted_samples() const { return fitted_.size(); }

  /// The fitted layers and a head. The layers must give features that suit a lambda of 0.1, as `Landmarks` does.
  Sequential scorer(Sequential layers) const {
    const Problem problem = Problem::classification(layers.fit(fitted_, context_));
    return {layers, fit_ridge(problem, {.lambda = 0.1}, context_).head};
  }

  Losses losses(const Layer& scorer) const {
    Tensor<double> scores = held_out_.samples.through(scorer).gather().cast<double>();
    const double sharpness =
        calibrate(scores, held_out_.labels.to_vector(), std::vector<double>(held_out_.size(), 1)).sharpness;
    Losses result(held_out_.size());
    for (Index i = 0; i < scores.rows(); ++i) {
      softmax(scores.view().row(i), sharpness);
      result[i] = -std::log(scores(i, held_out_.labels[i]) + 1e-6);
    }
    return result;
  }

  /// By two standard errors, and by more than is left to gain when near-duplicates make every model look perfect.
  static bool is_clearly_better(const Losses& challenger, const Losses& holder) {
    const auto gains = map(std::span{holder}) - map(std::span{challenger});
    const double error = std::sqrt((gains - gains.mean()).square().sum()) / static_cast<double>(holder.size());
    return gains.mean() > std::max(2 * error, 0.005);
  }

 private:
  Context context_;
  Dataset fitted_;
  Dataset held_out_;
};

}  // namespace celm
