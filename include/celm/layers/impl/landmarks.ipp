#include <celm/data/cache.hpp>
#include <celm/data/sampling.hpp>
#include <celm/layers/landmarks.hpp>
#include <celm/solvers/hold_out.hpp>
#include <celm/solvers/nystrom.hpp>
#include <celm/solvers/ridge.hpp>

namespace celm {

Dataset Landmarks::fit(Dataset input, const Context& context) {
  const auto side = static_cast<double>(count);
  context.spare_memory(side * (16 * static_cast<double>(input.shape().size()) + (nystrom ? 32 * side : 0)),
                       concat(count, " landmarks"));
  input.samples = cached(input.samples, first_indices(input.size()), context);
  if (count >= input.size()) {
    const bool is_kernel = exact && !nystrom;
    if (is_kernel) rounded = false;  // the matrix must be symmetric
    place(input.samples, context);
    Dataset output = input.through(*this);
    output.is_kernel = is_kernel;
    return output;
  }
  const Dataset candidates = input.subset(fitting_rows(input, context));
  const Index pool = std::max(count, static_cast<Index>(hardest * static_cast<double>(input.size())));
  const bool ranks = pool < candidates.size() && !input.labels.empty();
  draw(ranks ? candidates.samples.subset(hardest_samples(candidates, pool, context.part(0))) : candidates.samples,
       context);
  return input.through(*this);
}

void Landmarks::draw(const Source& candidates, const Context& context) {
  place(candidates.subset(random_indices(candidates.size(), count, context.random())), context);
}

void Landmarks::place(const Source& landmarks, const Context& context) {
  const auto chosen = landmarks.through(Normalize{}).gather<double>();
  Tensor<double> scaled(count, chosen.cols());
  map(scaled).topRows(chosen.rows()) = gamma * map(chosen);
  Tensor<double> shift{Shape{count}};
  map(shift) = -gamma;
  if (nystrom) mixing = context.keep(nystrom_mixing(kernel_between(chosen), 1e-5, count));
  weights = context.keep_matrix(std::move(scaled), rounded);
  bias = context.keep(std::move(shift));
}

backend::SymmetricMatrix<double> Landmarks::kernel_between(const Tensor<double>& landmarks) const {
  backend::SymmetricMatrix<double> kernel{landmarks.rows()};
  backend::add_gram<double>(kernel, landmarks);
  for (Index i = 0; i < kernel.order(); ++i) {
    for (Index j = 0; j < i; ++j) kernel(i, j) = std::exp(gamma * (kernel(i, j) - 1));
    kernel(i, i) = 1;
  }
  return kernel;
}

std::vector<Index> Landmarks::hardest_samples(const Dataset& input, Index wanted, const Context& context) const {
  Landmarks few{.count = divide_up(count, 4), .gamma = gamma, .rounded = rounded};
  few.draw(input.samples, context);
  const Dataset features = input.through(few);

  const Dataset some = stratified_sample(features, 16 * few.count, context.seed);
  const Affine head = fit_ridge(Problem::classification(some), {.lambda = 0.03}, context.quiet()).head;

  std::vector<Index> order = first_indices(input.size());
  std::vector<float> margins(order.size());
  features.samples.through(head).visit<float>(order, [&](Index first, Batch<float> batch) {
    for (Index i = 0; i < batch.size; ++i) {
      const float own =
          std::exchange(batch.sample(i)[input.labels[first + i]], std::numeric_limits<float>::lowest());
      margins[first + i] = own - map(batch.sample(i)).maxCoeff();
    }
  });
  std::ranges::stable_sort(order, {}, [&](Index i) { return margins[i]; });
  const Index wrong = std::ranges::count_if(margins, [](float margin) { return margin < 0; });
  order.resize(std::clamp(4 * wrong, wanted, input.size()));
  return order;
}

}  // namespace celm
