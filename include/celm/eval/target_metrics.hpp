// How well numbers, or sets of tags, were predicted.

#pragma once

#include <ostream>

#include <celm/core/eigen.hpp>
#include <celm/data/join.hpp>

namespace celm {

inline void require_targets(const Dataset& truth) {
  if (truth.empty()) throw Error("there are no samples to evaluate");
  if (!truth.has_targets()) throw UsageError("the samples have classes, and the model needs numbers as targets");
  truth.validate();
}

struct RegressionErrors {
  struct Output {
    std::string name;
    double rmse = 0;
    double mae = 0;
    std::optional<double> r2{};  ///< 1 - the squared error over the variance; missing if the target is constant
  };

  Index samples = 0;
  double rmse = 0;  ///< over all outputs
  double mae = 0;
  std::vector<Output> outputs{};

  static RegressionErrors of(const std::vector<std::string>& names, const Tensor<double>& predicted,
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
};

struct TagCounts {
  static constexpr double usual_threshold = 0.5;

  struct Tag {
    std::string name;
    Index found = 0;
    Index missed = 0;
    Index invented = 0;

    /// 1 if the tag neither occurs nor is predicted.
    double f1() const {
      const Index wrong = missed + invented;
      return wrong == 0 ? 1 : static_cast<double>(2 * found) / static_cast<double>(2 * found + wrong);
    }
  };

  Index samples = 0;
  double exact_match = 0;   ///< the share of samples with every tag right
  std::vector<Tag> tags{};  ///< the model's, then those that only the data has

  /// Tags are matched by name.
  static TagCounts of(const std::vector<std::string>& names, const Tensor<double>& scores, const Dataset& truth,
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

  /// F1 of all decisions together.
  double micro_f1() const {
    Tag all;
    for (const Tag& tag : tags)
      all = {{}, all.found + tag.found, all.missed + tag.missed, all.invented + tag.invented};
    return all.f1();
  }

  /// The mean of the tags' F1.
  double macro_f1() const {
    double total = 0;
    for (const Tag& tag : tags) total += tag.f1();
    return total / static_cast<double>(tags.size());
  }
};

std::ostream& operator<<(std::ostream& out, const RegressionErrors& errors);
std::ostream& operator<<(std::ostream& out, const TagCounts& counts);

}  // namespace celm
