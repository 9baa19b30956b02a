#pragma once

#include <ostream>
#include <string>
#include <vector>

#include <celm/core/types.hpp>

namespace celm {

/// A training sample that a model which had not seen it was confident belongs to another class.
struct Suspect {
  Index sample = 0;
  std::string name{};  ///< its file, if it has one
  std::string label{};
  std::string likelier_label{};
  double probability = 0;  ///< of the likelier label
};

/// The accuracy to expect on new data, from cross-validation.
struct Estimate {
  double accuracy = 0;
  double low = 0;  ///< the ends of a 95% interval
  double high = 0;
  Index folds = 0;
  Index samples = 0;                ///< that were scored
  Index groups = 0;                 ///< that they form
  std::vector<Suspect> suspects{};  ///< the most likely to be mislabelled first
  double seconds = 0;
};

std::ostream& operator<<(std::ostream& out, const Estimate& estimate);

}  // namespace celm
