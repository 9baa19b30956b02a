#include <celm/layers/recursive.hpp>
#include <celm/solvers/principal.hpp>

namespace celm {

Dataset Recursive::fit(const Dataset& input, const Context& context) {
  Random random = context.random();
  Tensor<double> gaussian = gaussian_matrix(input.shape().size(), score_count(input.shape()), random);
  map(gaussian) *= strength;
  directions = context.keep(std::move(gaussian));
  Tensor<float> scores(input.size(), directions.shape()[1]);
  Dataset moved = input;
  for (Index k = 0, first = 0; k < std::ssize(learners); ++k) {
    const Tensor<float> own = fit_scores(learners[k], moved, context.part(k));
    copy(own.view(), scores.view().col_range(std::exchange(first, first + own.cols()), own.cols()));
    moved.samples = input.samples.derive(
        input.size(), input.shape(),
        [plain = input.samples, scores, ways = directions]<Scalar T>(Indices rows, Batch<T> out) {
          move<T>(plain.gather<T>(rows).batch(), scores.pick(rows).template cast<T>(), ways, out);
        });
  }
  return moved;
}

}  // namespace celm
