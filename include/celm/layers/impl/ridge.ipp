#include <celm/layers/ridge.hpp>
#include <celm/solvers/ridge.hpp>

namespace celm {

Dataset Ridge::fit(const Dataset& input, const Context& context) {
  if (outputs != std::ssize(input.classes))
    throw UsageError("ridge: outputs is ", outputs, ", but the data has ", input.classes.size(),
                     " classes or targets");
  const RidgeFit fit = fit_ridge(Problem::of(input), {}, context);
  weights = fit.head.weights;
  bias = fit.head.bias;
  Dataset result = input.through(*this);
  Tensor<float> scores = result.samples.gather();
  for (Index i = 0; fit.validation && i < fit.validation->samples; ++i)
    copy(fit.validation->outputs.as<float>().view().row_range(i, 1),
         scores.view().row_range(fit.validation->rows[i], 1));
  result.samples = std::move(scores);
  return result;
}

}  // namespace celm
