#include <celm/data/join.hpp>
#include <celm/eval/metrics.hpp>

namespace celm {

Evaluation::Evaluation(const std::vector<std::string>& known, const Source& probabilities, const Dataset& truth)
    : outcomes_(truth.size()) {
  truth.require_labels("a classifier");
  const Dataset matched = with_classes_after(known, truth);
  const Index outputs = std::ssize(known);
  if (truth.empty()) throw Error("there are no samples to evaluate");
  if (probabilities.size() != truth.size() || probabilities.shape().size() != outputs) {
    throw Error(probabilities.size(), " predictions of ", probabilities.shape(), " values for ", truth.size(),
                " samples of ", outputs, " classes");
  }
  probabilities.visit<double>(first_indices(truth.size()), [&](Index first, Batch<double> chunk) {
    for (Index i = 0; i < chunk.size; ++i)
      outcomes_[first + i] = Outcome::of(chunk.sample(i), matched.labels[first + i]);
  });

  classes_ = matched.classes;
  confusion_.counts = Tensor<Index>(std::ssize(classes_), outputs);
  for (const Outcome& one : outcomes_) ++confusion_.counts(one.truth, one.predicted);
  for (Index k = 0; k < std::ssize(classes_); ++k)
    per_class_.push_back({classes_[k], confusion_.samples_of(k), confusion_.precision(k), confusion_.recall(k)});
}

}  // namespace celm
