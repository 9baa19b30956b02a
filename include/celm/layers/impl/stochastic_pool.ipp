#include <celm/layers/stochastic_pool.hpp>

namespace celm {

Dataset StochasticPool::fit(const Dataset& input, const Context& context) const {
  Dataset result = input.through(*this);
  result.samples = input.samples.derive(
      input.size(), result.shape(),
      [pool = *this, maps = input.samples, seed = context.seed]<Scalar T>(Indices rows, Batch<T> out) {
        const Tensor<T> all = maps.gather<T>(rows);
        for (Index i = 0; i < out.size; ++i)
          pool.draw<T>(all.batch().range(i, 1), out.range(i, 1), Random{Random::derive(seed, rows[i])});
      });
  return result;
}

}  // namespace celm
