// Results as text for people.

#include <format>
#include <ranges>

#include <celm/eval/estimate.hpp>
#include <celm/eval/metrics.hpp>
#include <celm/eval/target_metrics.hpp>
#include <celm/models/fit.hpp>

namespace celm {
namespace {

std::string class_table(const Evaluation& result) {
  std::string text = "samples  precision  recall\n";
  for (const ClassFigures& one : result.per_class()) {
    text += std::format("{:7}{:>11}{:>8}  {}\n", one.samples, format_percent(one.precision, 1),
                        format_percent(one.recall, 1), one.name);
  }
  return text;
}

std::string confusion_table(const Evaluation& result) {
  const Tensor<Index>& counts = result.confusion();
  const std::size_t width = std::formatted_size(" {}", std::ranges::max(counts.values()));
  std::string text = "confusion (a row for each true class, a column for each predicted one):\n";
  for (Index row = 0; row < counts.rows(); ++row) {
    for (const Index count : counts.view().row(row)) text += std::format("{:{}}", count, width);
    text += concat("  ", result.classes()[row], '\n');
  }
  return text;
}

}  // namespace

std::string format_percent(std::optional<double> share, int decimals) {
  return share ? std::format("{:.{}f}%", 100 * *share, decimals) : "-";
}

std::ostream& operator<<(std::ostream& out, const Evaluation& result) {
  const Index known = result.confusion().cols();
  out << concat("accuracy ", format_percent(result.accuracy()), " on ", result.samples(), " samples\n")
      << std::format("balanced {}{}, kappa {:.3f}, calibration error {:.3f}\n",
                     format_percent(result.balanced_accuracy()),
                     known > 5 ? ", top-5 " + format_percent(result.top_k_accuracy(5)) : "", result.kappa(),
                     result.calibration_error());
  if (const auto unknown = result.unknown_classes(); !unknown.empty()) {
    out << "classes that the model does not know, counted as wrong: " << join(unknown) << '\n';
  }
  return known <= 26 ? out << class_table(result) << confusion_table(result) : out;
}

std::ostream& operator<<(std::ostream& out, const RegressionErrors& errors) {
  out << concat("errors on ", errors.samples, " samples\n       rmse        mae        r2\n");
  for (const RegressionErrors::Output& one : errors.outputs) {
    out << std::format("{:11.4}{:11.4}{:>10}  {}\n", one.rmse, one.mae,
                       one.r2 ? std::format("{:.4f}", *one.r2) : "-", one.name);
  }
  return out;
}

std::ostream& operator<<(std::ostream& out, const TagCounts& counts) {
  out << concat("all tags right for ", format_percent(counts.exact_match), " of ", counts.samples, " samples\nF1 ",
                format_percent(counts.micro_f1()), " over all, and ", format_percent(counts.macro_f1()),
                " in the mean of the tags\n");
  for (const TagCounts::Tag& tag : counts.tags)
    out << std::format("{:>8}  {}\n", format_percent(tag.f1(), 1), tag.name);
  return out;
}

std::ostream& operator<<(std::ostream& out, const Estimate& estimate) {
  out << concat("expect ", format_percent(estimate.accuracy, 1), " on new data (95% interval ",
                format_percent(estimate.low, 1), " to ", format_percent(estimate.high, 1), "), from ",
                estimate.folds, " folds of ", estimate.samples, " samples",
                estimate.groups < estimate.samples ? concat(" in ", estimate.groups, " groups") : "", '\n');
  if (!estimate.suspects.empty()) out << "most likely to be mislabelled:\n";
  for (const Suspect& one : estimate.suspects | std::views::take(10)) {
    out << "  " << one.name << ": labelled " << one.label << ", looks like " << one.likelier_label << " ("
        << format_percent(one.probability, 0) << ")\n";
  }
  return out;
}

std::ostream& operator<<(std::ostream& out, const FitReport& report) {
  out << std::format("fitted {} samples with {} features in {:.2f} s\nlambda {:.3}", report.samples,
                     report.features, report.seconds, report.lambda);
  if (report.validation) out << concat(", chosen on ", report.validation->samples, " held-out samples");
  out << concat('\n', report.is_dual ? "dual " : "primal ", name_of(report.solver), " in ",
                name_of(report.precision), " on ", report.threads, " threads, with ", name_of(report.isa), " and ",
                report.blas, '\n');
  out << std::format("the solver took {:.2f} s and {}", report.solve_seconds,
                     format_bytes(static_cast<double>(report.solve_bytes)));
  if (report.iterations > 0) out << concat(", for ", report.iterations, " steps");
  out << (report.residual ? std::format(", and left a residual of {:.2}", *report.residual) : "") << '\n';
  for (const std::string& note : report.notes) out << "note: " << note << '\n';
  return report.estimate ? out << *report.estimate : out;
}

}  // namespace celm
