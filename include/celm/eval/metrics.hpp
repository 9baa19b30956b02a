#pragma once

#include <algorithm>
#include <iomanip>
#include <ostream>
#include <string>
#include <vector>

#include <celm/data/dataset.hpp>

namespace celm {

/// The place of the largest value.
template <class T>
Index best_of(std::span<T> scores) {
  return std::ranges::max_element(scores) - scores.begin();
}

/// Predictions set against the truth.
class Evaluation {
 public:
  /// `predictions` are places in `known`. Classes are matched by name; one that is not known counts as wrong.
  Evaluation(const std::vector<std::string>& known, Indices predictions, const Dataset& truth)
      : classes_(known), known_(std::ssize(known)), samples_(truth.size()) {
    truth.validate();
    if (truth.empty()) throw Error("there are no samples to evaluate");
    if (std::ssize(predictions) != samples_)
      throw Error(predictions.size(), " predictions for ", samples_, " samples");
    std::vector<Index> rows(truth.classes.size(), -1);
    for (const Index label : truth.labels) {
      if (rows[label] >= 0) continue;
      rows[label] = std::ranges::find(classes_, truth.classes[label]) - classes_.begin();
      if (rows[label] == std::ssize(classes_)) classes_.push_back(truth.classes[label]);
    }
    confusion_ = Tensor<Index>(std::ssize(classes_), known_);
    for (Index i = 0; i < samples_; ++i) {
      if (predictions[i] < 0 || predictions[i] >= known_) throw Error("prediction ", i, " is not a known class");
      ++confusion_(rows[truth.labels[i]], predictions[i]);
    }
  }

  Index samples() const { return samples_; }

  /// The share of samples predicted rightly, from 0 to 1.
  double accuracy() const {
    Index right = 0;
    for (Index label = 0; label < known_; ++label) right += confusion_(label, label);
    return static_cast<double>(right) / static_cast<double>(samples_);
  }

  /// The model's classes, then those that only the data has.
  const std::vector<std::string>& classes() const { return classes_; }
  std::vector<std::string> unknown_classes() const { return {classes_.begin() + known_, classes_.end()}; }

  /// Counts, with a row for each true class and a column for each predicted one.
  const Tensor<Index>& confusion() const { return confusion_; }

  /// Prints the accuracy and, if it is narrow enough to read, the confusion matrix.
  friend std::ostream& operator<<(std::ostream& out, const Evaluation& result) {
    out << concat("accuracy ", std::fixed, std::setprecision(2), 100 * result.accuracy(), "% on ", result.samples_,
                  " samples\n");
    if (const auto unknown = result.unknown_classes(); !unknown.empty()) {
      out << "classes that the model does not know, counted as wrong: " << join(unknown) << '\n';
    }
    return result.known_ <= 26 ? out << result.table() : out;
  }

 private:
  std::string table() const {
    const auto width =
        std::setw(static_cast<int>(std::to_string(std::ranges::max(confusion_.values())).size() + 1));
    std::string text = "confusion (a row for each true class, a column for each predicted one):\n";
    for (Index row = 0; row < confusion_.rows(); ++row) {
      for (const Index count : confusion_.view().row(row)) text += concat(width, count);
      text += concat("  ", classes_[row], '\n');
    }
    return text;
  }

  std::vector<std::string> classes_;
  Index known_;
  Index samples_;
  Tensor<Index> confusion_;
};

template <class Model>
Evaluation evaluate(const Model& model, const Dataset& data) {
  return {model.classes(), model.predict(data.samples), data};
}

}  // namespace celm
