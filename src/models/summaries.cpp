// Results as text for people.

#include <iomanip>

#include <celm/eval/estimate.hpp>
#include <celm/eval/metrics.hpp>
#include <celm/eval/target_metrics.hpp>
#include <celm/models/fit.hpp>

namespace celm {
namespace {

std::string class_table(const Evaluation& result) {
  std::string text = "samples  precision  recall\n";
  for (const ClassFigures& one : result.per_class()) {
    text += concat(std::setw(7), one.samples, std::setw(11), format_percent(one.precision, 1), std::setw(8),
                   format_percent(one.recall, 1), "  ", one.name, '\n');
  }
  return text;
}

std::string confusion_table(const Evaluation& result) {
  const Tensor<Index>& counts = result.confusion();
  const auto width = std::setw(static_cast<int>(std::to_string(std::ranges::max(counts.values())).size() + 1));
  std::string text = "confusion (a row for each true class, a column for each predicted one):\n";
  for (Index row = 0; row < counts.rows(); ++row) {
    for (const Index count : counts.view().row(row)) text += concat(width, count);
    text += concat("  ", result.classes()[row], '\n');
  }
  return text;
}

}  // namespace

std::string format_percent(std::optional<double> share, int decimals) {
  return share ? concat(std::fixed, std::setprecision(decimals), 100 * *share, '%') : "-";
}

std::ostream& operator<<(std::ostream& out, const Evaluation& result) {
  const Index known = result.confusion().cols();
  out << concat("accuracy ", format_percent(result.accuracy()), " on ", result.samples(), " samples\n")
      << concat("balanced ", format_percent(result.balanced_accuracy()),
                known > 5 ? ", top-5 " + format_percent(result.top_k_accuracy(5)) : "", std::fixed,
                std::setprecision(3), ", kappa ", result.kappa(), ", calibration error ",
                result.calibration_error(), '\n');
  if (const auto unknown = result.unknown_classes(); !unknown.empty()) {
    out << "classes that the model does not know, counted as wrong: " << join(unknown) << '\n';
  }
  return known <= 26 ? out << class_table(result) << confusion_table(result) : out;
}

std::ostream& operator<<(std::ostream& out, const RegressionErrors& errors) {
  out << concat("errors on ", errors.samples, " samples\n       rmse        mae        r2\n");
  for (const RegressionErrors::Output& one : errors.outputs) {
    out << concat(std::setprecision(4), std::setw(11), one.rmse, std::setw(11), one.mae, std::setw(10),
                  one.r2 ? concat(std::fixed, std::setprecision(4), *one.r2) : "-", "  ", one.name, '\n');
  }
  return out;
}

std::ostream& operator<<(std::ostream& out, const TagCounts& counts) {
  out << concat("all tags right for ", format_percent(counts.exact_match), " of ", counts.samples, " samples\nF1 ",
                format_percent(counts.micro_f1()), " over all, and ", format_percent(counts.macro_f1()),
                " in the mean of the tags\n");
  for (const TagCounts::Tag& tag : counts.tags)
    out << concat(std::setw(8), format_percent(tag.f1(), 1), "  ", tag.name, '\n');
  return out;
}

std::ostream& operator<<(std::ostream& out, const Estimate& estimate) {
  out << concat("expect ", format_percent(estimate.accuracy, 1), " on new data (95% interval ",
                format_percent(estimate.low, 1), " to ", format_percent(estimate.high, 1), "), from ",
                estimate.folds, " folds of ", estimate.samples, " samples",
                estimate.groups < estimate.samples ? concat(" in ", estimate.groups, " groups") : "", '\n');
  if (!estimate.suspects.empty()) out << "most likely to be mislabelled:\n";
  for (const Suspect& one :
       std::span{estimate.suspects}.first(std::min<std::size_t>(estimate.suspects.size(), 10))) {
    out << "  " << one.name << ": labelled " << one.label << ", looks like " << one.likelier_label << " ("
        << format_percent(one.probability, 0) << ")\n";
  }
  return out;
}

std::ostream& operator<<(std::ostream& out, const FitReport& report) {
  out << concat("fitted ", report.samples, " samples with ", report.features, " features in ", std::fixed,
                std::setprecision(2), report.seconds, " s\n")
      << concat("lambda ", std::setprecision(3), report.lambda);
  if (report.validation) out << concat(", chosen on ", report.validation->samples, " held-out samples");
  out << concat('\n', report.is_dual ? "dual " : "primal ", name_of(report.solver), " in ",
                name_of(report.precision), " on ", report.threads, " threads, with ", name_of(report.isa), " and ",
                report.blas, '\n');
  out << concat("the solver took ", std::fixed, std::setprecision(2), report.solve_seconds, " s and ",
                format_bytes(static_cast<double>(report.solve_bytes)));
  if (report.iterations > 0) out << concat(", for ", report.iterations, " steps");
  out << (report.residual ? concat(", and left a residual of ", std::setprecision(2), *report.residual) : "")
      << '\n';
  for (const std::string& note : report.notes) out << "note: " << note << '\n';
  return report.estimate ? out << *report.estimate : out;
}

}  // namespace celm
