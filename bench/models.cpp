// Whole fits and prediction through the C++ API, on generated 28x28 images of ten classes.

#include <benchmark/benchmark.h>

#include <celm/celm.hpp>

#include "inputs.hpp"

namespace celm::bench {
namespace {

/// Each class is a faint pattern in noise.
Dataset patterns(Index count) {
  const Tensor<float> means = noise({10, 28, 28, 1}, 1);
  Tensor<float> images = noise({count, 28, 28, 1});
  std::vector<Index> labels;
  for (Index i = 0; i < count; ++i) {
    labels.push_back(i % 10);
    map(images).row(i) += map(means).row(i % 10) / 4;
  }
  return Dataset::labelled(std::move(images), labels);
}

void fit(benchmark::State& state, const Architecture& architecture) {
  const Dataset data = patterns(state.range(0));
  while (state.KeepRunning()) Classifier{architecture}.fit(data);
  state.SetItemsProcessed(state.iterations() * data.size());
}

/// On one thread: a lone image, beside its share of a batch.
void predict(benchmark::State& state, const Architecture& architecture) {
  const Dataset data = patterns(5000);
  Classifier model{architecture};
  model.fit(data, {.lambda = 1});
  const ThreadLimit limit{1};
  const Stopwatch stopwatch;
  model.predict(data.samples);
  state.counters["share_of_batch"] = stopwatch.seconds() / static_cast<double>(data.size());
  const Source image = patterns(1).samples;
  while (state.KeepRunning()) benchmark::DoNotOptimize(model.predict(image));
}

void fit_sizes(benchmark::internal::Benchmark* runs) {
  runs->Arg(500)->Arg(10'000)->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);
}

void lone_images(benchmark::internal::Benchmark* runs) { runs->Iterations(2000)->Unit(benchmark::kMicrosecond); }

BENCHMARK_CAPTURE(fit, elm, Elm{})->Apply(fit_sizes);
BENCHMARK_CAPTURE(fit, elm_lrf, ElmLrf{.filters = 16})->Apply(fit_sizes);
BENCHMARK_CAPTURE(fit, fast, Fast{})->Apply(fit_sizes);
BENCHMARK_CAPTURE(fit, auto, Auto{}) -> Apply(fit_sizes);
BENCHMARK_CAPTURE(predict, elm_lrf, ElmLrf{.filters = 16})->Apply(lone_images);
BENCHMARK_CAPTURE(predict, fast, Fast{})->Apply(lone_images);
BENCHMARK_CAPTURE(predict, auto, Auto{}) -> Apply(lone_images);

}  // namespace
}  // namespace celm::bench
