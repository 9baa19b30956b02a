// The sections of the evaluation report.

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <map>

#include "files/file_error.hpp"
#include "files/whole_file.hpp"
#include "report/drawings.hpp"
#include "report/html.hpp"

namespace celm {
namespace {

using report::escaped;

std::string section(std::string_view title, std::string_view explanation, std::string_view content) {
  return concat("<h2>", title, "</h2>\n<p>", explanation, "</p>\n<div class=scroll>", content, "</div>\n");
}

std::string headline(const TrainedModel& model, const Evaluation& result) {
  const auto card = [](std::string_view name, std::string_view value) {
    return concat("<div><dt>", name, "<dd>", value, "</div>");
  };
  const auto decimal = [](double value) { return std::format("{:.3f}", value); };
  const Index top = model.classes.size() > 5 ? 5 : 2;
  const auto unknown = result.unknown_classes();
  return concat(
      "<p>", result.samples(), " samples of ", model.input, ", and ", model.classes.size(), " classes.",
      unknown.empty() ? ""
                      : " These classes are unknown to the model, and count as wrong: " + escaped(join(unknown)),
      "</p>\n<dl>", card("Accuracy", format_percent(result.accuracy())),
      card("Balanced accuracy", format_percent(result.balanced_accuracy())),
      card(concat("Top ", top), format_percent(result.top_k_accuracy(top))), card("Kappa", decimal(result.kappa())),
      card("Calibration error", decimal(result.calibration_error())), "</dl>\n");
}

std::string confusion_matrix(const Evaluation& result) {
  const Tensor<Index>& counts = result.confusion();
  std::string html = concat("<table class='matrix", counts.cols() > 16 ? " dense" : "", "'><thead><tr><th>");
  for (Index col = 0; col < counts.cols(); ++col)
    html += concat("<th scope=col><span>", escaped(result.classes()[col]), "</span>");
  html += "<tbody>";
  for (Index row = 0; row < counts.rows(); ++row) {
    html += concat("\n<tr><th scope=row>", escaped(result.classes()[row]));
    for (Index col = 0; col < counts.cols(); ++col) {
      const Index count = counts(row, col);
      const double shade = 0.7 * std::sqrt(static_cast<double>(count) / static_cast<double>(std::max<Index>(
                                                                            result.per_class()[row].samples, 1)));
      html += count == 0 ? "<td>"
                         : std::format("<td style='background: rgb(var(--{}) / {:.2})'>{}",
                                       row == col ? "right" : "wrong", shade, count);
    }
  }
  return section("Confusion matrix", "A row for each true class, and a column for each predicted one.",
                 html + "</table>");
}

/// For more classes than a matrix can show.
std::string commonest_confusions(const Evaluation& result) {
  std::map<std::pair<Index, Index>, Index> counts;
  for (const Index i : result.mistakes()) ++counts[{result.outcomes()[i].truth, result.outcomes()[i].predicted}];
  std::vector<std::pair<std::pair<Index, Index>, Index>> pairs{std::from_range, counts};
  std::ranges::stable_sort(pairs, std::greater{}, [](const auto& entry) { return entry.second; });
  pairs.resize(std::min<std::size_t>(pairs.size(), 40));
  std::string html = "<table><tr><th>Class<th class=text>Taken for<th>Samples";
  for (const auto& [classes, count] : pairs) {
    html += concat("\n<tr><th>", escaped(result.classes()[classes.first]), "<th class=text>",
                   escaped(result.classes()[classes.second]), "<td>", count);
  }
  return section("Commonest confusions", "The largest entries off the confusion matrix's diagonal.",
                 html + "</table>");
}

std::string class_figures(const Evaluation& result) {
  std::string html = "<table><tr><th>Class<th>Samples<th>Precision<th>Recall";
  for (const ClassFigures& one : result.per_class()) {
    html += concat("\n<tr><th scope=row>", escaped(one.name), "<td>", one.samples, "<td>",
                   format_percent(one.precision, 1), "<td>", format_percent(one.recall, 1));
  }
  return section("Classes",
                 "Precision is the share of a class's predictions that are right, and recall the share of its "
                 "samples that are found.",
                 html + "</table>");
}

/// A page gets passed around, so it names a file and its folder, and not where they are kept.
std::string short_name(const std::filesystem::path& path) {
  return path.parent_path().filename() / path.filename();
}

std::string mistakes(const TrainedModel& model, const Dataset& data, const Evaluation& result) {
  std::vector<Index> worst = result.mistakes();
  if (worst.empty()) return section("Most confident mistakes", "There are none.", "");
  worst.resize(std::min<std::size_t>(worst.size(), 32));
  std::string html = "<div class=gallery>";
  for (const Index i : worst) {
    const Outcome& outcome = result.outcomes()[i];
    html += "\n<figure>";
    if (data.shape().rank() == 3) {
      const Source seen = report::as_seen(model, data.samples);
      html += report::image_element(report::displayed(seen.gather(Indices{&i, 1}).values(), seen.shape()),
                                    short_name(data.name_of(i)));
    }
    html += concat("<figcaption><b>", escaped(result.classes()[outcome.truth]), "</b><br>taken for ",
                   escaped(result.classes()[outcome.predicted]), ", ", format_percent(outcome.confidence, 0),
                   "<br><small>", escaped(short_name(data.name_of(i))), "</small></figcaption></figure>");
  }
  return section("Most confident mistakes",
                 "As the model sees them, with their labels. A wrong label often shows here.", html + "</div>");
}

std::string reliability_plot(const Evaluation& result) {
  const auto x = [](double share) { return 50 + 280 * share; };
  const auto y = [](double share) { return 295 - 280 * share; };
  const auto line = [&](double x1, double y1, double x2, double y2) {
    return concat("<path stroke='#8886' d='M", x(x1), ' ', y(y1), 'L', x(x2), ' ', y(y2), "'/>");
  };
  std::string svg =
      concat("<svg viewBox='0 0 350 335' role=img aria-label='Accuracy against confidence'>", line(0, 0, 1, 1));
  for (const double tick : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    svg += concat(line(tick, 0, tick, 1), line(0, tick, 1, tick), "<text text-anchor=middle y=311 x=", x(tick), '>',
                  format_percent(tick, 0), "</text><text text-anchor=end x=45 y=", y(tick) + 4, '>',
                  format_percent(tick, 0), "</text>\n");
  }
  svg +=
      "<text text-anchor=middle x=190 y=330>confidence</text><text text-anchor=middle transform='translate(10 155) "
      "rotate(-90)'>accuracy</text>";
  for (const ReliabilityBin& bin : result.reliability()) {
    const double radius =
        2 + 11 * std::sqrt(static_cast<double>(bin.samples) / static_cast<double>(result.samples()));
    svg += concat("\n<circle style='fill: rgb(var(--right) / .75)' cx=", x(bin.confidence), " cy=", y(bin.accuracy),
                  " r=", radius, "><title>", bin.samples, " samples, ", format_percent(bin.accuracy, 1),
                  " right</title></circle>");
  }
  return section("Reliability",
                 "Samples in ranges of confidence; larger dots hold more. On the diagonal, the probabilities mean "
                 "what they say.",
                 svg + "</svg>");
}

std::string filters(const TrainedModel& model) {
  std::string html;
  for (const Tensor<float>& sheet : draw_filters(model.layers))
    html += concat("<p>", report::image_element(sheet, "The filters of one convolution"), "</p>\n");
  return html.empty()
             ? ""
             : section("Filters",
                       "Each convolution in turn. Grey is zero. A filter over many maps shows its strongest one.",
                       html);
}

}  // namespace

std::string report_html(const TrainedModel& model, const Dataset& data, const Evaluation& evaluation) {
  if (data.size() != evaluation.samples())
    throw Error("the evaluation is of ", evaluation.samples(), " samples, not of these ", data.size());
  return report::page(
      concat("Evaluation of a celm model (", model.architecture, ")"),
      concat(headline(model, evaluation),
             evaluation.classes().size() <= 60 ? confusion_matrix(evaluation) : commonest_confusions(evaluation),
             mistakes(model, data, evaluation), reliability_plot(evaluation), class_figures(evaluation),
             filters(model)));
}

void write_report(const std::filesystem::path& path, const TrainedModel& model, const Dataset& data,
                  const Evaluation& evaluation) {
  const std::string html = report_html(model, data, evaluation);
  files::naming(path, [&] { files::write_atomically(path, [&](const files::Append& append) { append(html); }); });
}

}  // namespace celm
