// How well numbers, or sets of tags, were predicted.

#pragma once

#include <optional>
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
                             const Dataset& truth);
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
                      double threshold);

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
