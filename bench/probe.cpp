// Times one job through the C++ API, for sweep.py: celm_probe JSON. It prints JSON.

#include <iostream>

#include <nlohmann/json.hpp>

#include <celm/celm.hpp>

#include "inputs.hpp"

namespace celm::bench {
namespace {

using Json = nlohmann::json;

/// The least time of as many runs as fit into a twentieth of a second, and at least `runs`.
double least_seconds(int runs, const std::function<void()>& job) {
  double least = std::numeric_limits<double>::infinity();
  for (const Stopwatch total; runs > 0 || total.seconds() < 0.05; --runs) {
    const Stopwatch one;
    job();
    least = std::min(least, one.seconds());
  }
  return least;
}

/// One batch of noise through a fitted layer, on one thread.
template <Scalar T>
Json time_layer(const Json& job, Precision precision) {
  const std::vector<Index> sides = job.at("shape");
  const Tensor<T> in = noise<T>({sides.at(0), sides.at(1), sides.at(2), sides.at(3)});
  std::vector<Index> labels = first_indices(in.rows());
  for (Index& label : labels) label %= 2;
  const Dataset data = Dataset::labelled(Source::borrow(in.batch()), labels);
  const Layer layer = read_architecture(job.at("file").get<std::string>()).fitted(data, {.precision = precision});
  Tensor<T> out = layer.applied(in.batch());
  const ThreadLimit limit{1};
  return {{"seconds", least_seconds(2, [&] { layer.apply(in.batch(), out.batch()); })}, {"outputs", out.size()}};
}

template <Scalar T>
Json time_product() {
  constexpr Index order = 1536;
  const Tensor<T> square = noise<T>({order, order});
  Tensor<T> product = square;
  const ThreadLimit limit{1};
  return {{"seconds", least_seconds(5, [&] { backend::multiply<T>(square, square, product.view()); })},
          {"operations", 2 * order * order * order}};
}

Json time_reader(const Json& job) {
  const std::string path = job.at("data");
  return {{"seconds", least_seconds(2, [&] { load_test_part(path); })}};
}

/// Without a `model`, the solver gets the samples as they are.
Json time_fit(const Json& job, Precision precision) {
  const Dataset data = load_dataset(job.at("data").get<std::string>()).train;
  Classifier model{job.contains("model") ? builtin_registry().restore<Architecture>({.type = job["model"]})
                                         : Architecture{Sequential{}}};
  FitOptions options{.solver = parse_name<Solver>(job.value("solver", "auto"), "solver"), .precision = precision};
  if (job.contains("lambda")) options.lambda = job["lambda"].get<double>();
  FitReport report = model.fit(data, options);
  if (report.seconds < 0.1) report = model.fit(data, options);  // once more, as starting the threads would show
  return {{"seconds", report.seconds}, {"features", report.features}};
}

Json time_job(const Json& job) {
  const auto precision = parse_name<Precision>(job.value("precision", "auto"), "precision");
  if (job.at("kind") == "read") return time_reader(job);
  if (job.at("kind") == "product")
    return precision == Precision::float64 ? time_product<double>() : time_product<float>();
  if (job.at("kind") == "fit") return time_fit(job, precision);
  return precision == Precision::float64 ? time_layer<double>(job, precision) : time_layer<float>(job, precision);
}

}  // namespace
}  // namespace celm::bench

int main(int count, char** words) try {
  if (count != 2) throw celm::UsageError("usage: celm_probe JSON");
  std::cout << celm::bench::time_job(nlohmann::json::parse(words[1])) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
