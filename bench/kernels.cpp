// Image kernels run on one thread, and the Gram matrix and the solve on all. A multiply-add is two operations.

#include <benchmark/benchmark.h>

#include <celm/backend/operations.hpp>
#include <celm/backend/rounded_block.hpp>

#include "inputs.hpp"

namespace celm::bench {
namespace {

void count_operations(benchmark::State& state, Index operations) {
  state.counters["ops"] = {static_cast<double>(operations), benchmark::Counter::kIsIterationInvariantRate};
}

void convolution(benchmark::State& state) {
  const Shape image{state.range(0), state.range(0), state.range(1)};
  const backend::Window window{state.range(2)};
  const Index filters = state.range(3);
  const Tensor<float> images = noise(image.times(32));
  const backend::Convolve convolve{.filters = noise({filters, window.size, window.size, image.channels()}),
                                   .window = window,
                                   .is_rounded = state.range(4) == 8};
  Tensor<float> maps{window.output_shape(image, filters, "convolution").times(images.rows())};
  while (state.KeepRunning()) backend::run<float>({.convolve = convolve}, images.batch(), maps.batch());
  count_operations(state, 2 * maps.size() * window.size * window.size * image.channels());
}
BENCHMARK(convolution)
    ->ArgNames({"side", "channels", "size", "filters", "bits"})
    ->Args({28, 1, 4, 16, 32})
    ->Args({32, 2, 4, 48, 32})
    ->Args({15, 40, 3, 240, 32})
    ->Args({15, 40, 3, 240, 8})
    ->Unit(benchmark::kMicrosecond);

void sqrt_pooling(benchmark::State& state) {
  const Shape image{state.range(0), state.range(0), state.range(1)};
  const backend::Pool pool{backend::Pool::Kind::root_of_squares, {7, state.range(2), 3}};
  const Tensor<float> maps = noise(image.times(4));
  Tensor<float> pooled{pool.window.output_shape(image, image.channels(), "pooling").times(maps.rows())};
  while (state.KeepRunning()) backend::run<float>({.pool = pool}, maps.batch(), pooled.batch());
  state.SetItemsProcessed(state.iterations() * maps.size());
}
BENCHMARK(sqrt_pooling)
    ->ArgNames({"side", "channels", "stride"})
    ->Args({25, 16, 1})
    ->Args({29, 48, 3})
    ->Unit(benchmark::kMicrosecond);

constexpr Index gram_rows = backend::RoundedBlock::max_depth;

/// Includes the rounding.
void gram_int8(benchmark::State& state) {
  const Tensor<float> rows = noise({gram_rows, state.range(0)});
  backend::SymmetricMatrix<float> gram{rows.cols()};
  while (state.KeepRunning()) backend::RoundedBlock::of_columns(rows).add_gram_to(gram);
  count_operations(state, rows.size() * rows.cols());
}
BENCHMARK(gram_int8)->Arg(2000)->Arg(10'000)->UseRealTime()->Unit(benchmark::kMillisecond);

template <Scalar T>
void gram(benchmark::State& state) {
  const Tensor<T> rows = noise<T>({gram_rows, state.range(0)});
  backend::SymmetricMatrix<T> matrix{rows.cols()};
  while (state.KeepRunning()) backend::add_gram<T>(matrix, backend::transposed(rows));
  count_operations(state, rows.size() * rows.cols());
}
BENCHMARK_TEMPLATE(gram, float)->Arg(2000)->Arg(10'000)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK_TEMPLATE(gram, double)->Arg(2000)->UseRealTime()->Unit(benchmark::kMillisecond);

/// Cholesky, and the solution for ten outputs.
template <Scalar T>
void solve(benchmark::State& state) {
  const Index order = state.range(0);
  backend::SymmetricMatrix<T> matrix{order};
  backend::add_gram<T>(matrix, noise<T>({order, 256}));
  for (Index i = 0; i < order; ++i) matrix(i, i) += 100;
  while (state.KeepRunning()) {
    backend::SymmetricMatrix<T> factor = matrix;
    Tensor<T> sides = noise<T>({order, 10});
    if (!backend::factorise(factor)) state.SkipWithError("the factorisation broke down");
    backend::solve_factorised(factor, sides.view());
  }
  count_operations(state, order * order * order / 3);
}
BENCHMARK_TEMPLATE(solve, float)->Arg(2000)->Arg(10'000)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK_TEMPLATE(solve, double)->Arg(2000)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace celm::bench
