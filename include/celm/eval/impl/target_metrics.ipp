#include <celm/eval/target_metrics.hpp>

namespace celm {

RegressionErrors RegressionErrors::of(const std::vector<std::string>& names, const Tensor<double>& predicted,
                                      const Dataset& truth) {
  require_targets(truth);
  const Tensor<double> targets = with_classes_after(names, truth).targets.gather<double>();
  const auto expected = map(targets);
  const auto errors = map(predicted) - expected;
  RegressionErrors result{truth.size(), std::sqrt(errors.square().mean()), errors.abs().mean()};
  for (Index k = 0; k < targets.cols(); ++k) {
    const double square = errors.col(k).square().mean();
    Output& output = result.outputs.emplace_back(Output{names[k], std::sqrt(square), errors.col(k).abs().mean()});
    if (expected.col(k).minCoeff() < expected.col(k).maxCoeff())
      output.r2 = 1 - square / (expected.col(k) - expected.col(k).mean()).square().mean();
  }
  return result;
}

TagCounts TagCounts::of(const std::vector<std::string>& names, const Tensor<double>& scores, const Dataset& truth,
                        double threshold) {
  require_targets(truth);
  TagCounts result{truth.size()};
  for (const std::string& name : names) result.tags.push_back({name});
  std::vector<Index> columns(names.size(), -1);  // of each tag in the truth
  for (Index k = 0; k < std::ssize(truth.classes); ++k) {
    const Index place = std::ranges::find(names, truth.classes[k]) - names.begin();
    if (place == std::ssize(names)) result.tags.push_back({truth.classes[k]});
    (place < std::ssize(names) ? columns[place] : columns.emplace_back()) = k;
  }
  const Tensor<float> targets = truth.targets.gather();
  for (Index i = 0; i < truth.size(); ++i) {
    bool is_right = true;
    for (Index k = 0; k < std::ssize(columns); ++k) {
      const bool has = columns[k] >= 0 && targets(i, columns[k]) > 0.5;
      const bool says = k < scores.cols() && scores(i, k) > threshold;
      result.tags[k].found += static_cast<Index>(has && says);
      result.tags[k].missed += static_cast<Index>(has && !says);
      result.tags[k].invented += static_cast<Index>(!has && says);
      is_right = is_right && has == says;
    }
    result.exact_match += static_cast<double>(is_right);
  }
  result.exact_match /= static_cast<double>(truth.size());
  return result;
}

}  // namespace celm
