#pragma once

#include <celm/solvers/centred_columns.hpp>
#include <celm/solvers/convergence.hpp>

namespace celm {

/// I-ELM (Huang et al. 2006) and convex I-ELM (Huang and Chen 2007): each node h in turn changes the fit f to
/// keep f + gain h, and is never visited again. I-ELM has keep = 1, the convex form keep = 1 - gain, and both take
/// the gain that is best. Nodes after the one that reaches the `target` get no weight.
///
/// Those steps need only dot products, so a block of nodes reads the rows just for its Gram matrix. Lambda enters
/// as further rows sqrt(lambda) I of the features, whose targets are zero.
template <Scalar T>
class Incremental {
 public:
  Incremental(const Job& job, Solver kind)
      : job_(job),
        is_convex_(kind == Solver::convex_i_elm),
        columns_(job, 2 * backend::SymmetricMatrix<T>::bytes(
                              std::min(job.problem.width(), CentredColumns<T>::block_width))),
        weights_(job.problem.width(), job.problem.outputs()),
        fit_(job.count(), job.problem.outputs()),
        fit_squares_(1, job.problem.outputs()),
        fit_on_targets_(1, job.problem.outputs()),
        first_loss_(map(columns_.targets()).square().sum()) {}

  Solution solve() {
    columns_.for_each([&](const Block& block) {
      if (!has_reached_target()) add_nodes(block);
    });
    return columns_.solution(weights_, nodes_);
  }

 private:
  using Block = CentredColumns<T>::Block;

  bool has_reached_target() const {
    const double loss = first_loss_ - 2 * map(fit_on_targets_).sum() + map(fit_squares_).sum();
    return job_.tuning.target > 0 && nodes_ > 0 && loss <= job_.tuning.target * first_loss_;
  }

  void add_nodes(const Block& block) {
    const backend::SymmetricMatrix<T> gram = block.gram();
    const double least_square = arithmetic_noise<T>(gram.order()) * gram.mean_diagonal();
    const Tensor<double> on_targets = block.transposed_times(columns_.targets());
    const Tensor<double> on_older_fit = block.transposed_times(fit_);
    Tensor<double> newer(weights_.cols(), gram.order());  // the block's weights
    Tensor<double> kept(1, weights_.cols());              // of the older fit
    map(kept) = 1;
    std::vector<double> products(gram.order());
    for (Index j = 0; j < gram.order() && !has_reached_target(); ++j, ++nodes_) {
      if (gram(j, j) <= least_square) continue;
      for (Index i = 0; i < j; ++i) products[i] = gram(j, i);
      for (Index k = 0; k < newer.rows(); ++k) {
        auto earlier = map(newer.view().row(k).first(j));
        const double on_fit = kept[k] * on_older_fit(j, k) + (earlier * map(std::span{products}.first(j))).sum();
        newer(k, j) = step(k, gram(j, j) + job_.lambda, on_targets(j, k), on_fit);
        if (!is_convex_) continue;
        earlier *= 1 - newer(k, j);
        kept[k] *= 1 - newer(k, j);
      }
    }
    const auto added = Tensor<double>::from_transposed(newer.view());
    map(fit_) = map(fit_).rowwise() * map(kept.values()) + map(block.times(added));
    map(weights_).rowwise() *= map(kept.values());
    for (Index j = 0; j < added.rows(); ++j) map(weights_).row(block.columns()[j]) = map(added).row(j);
  }

  /// The gain of a node for output k, given h.h, h.t and h.f. Keeps f.f and f.t up to date.
  double step(Index k, double square, double on_targets, double on_fit) {
    double& ff = fit_squares_[k];
    double& ft = fit_on_targets_[k];
    const double slope = on_targets - on_fit + (is_convex_ ? ff - ft : 0);
    const double curvature = square + (is_convex_ ? ff - 2 * on_fit : 0);
    const double gain = curvature > 1e-6 * square ? slope / curvature : 0;
    const double keep = is_convex_ ? 1 - gain : 1;
    ff = keep * keep * ff + 2 * keep * gain * on_fit + gain * gain * square;
    ft = keep * ft + gain * on_targets;
    return gain;
  }

  const Job& job_;
  bool is_convex_;
  CentredColumns<T> columns_;
  Tensor<double> weights_;
  Tensor<double> fit_;
  Tensor<double> fit_squares_;
  Tensor<double> fit_on_targets_;
  double first_loss_;
  Index nodes_ = 0;
};

}  // namespace celm
