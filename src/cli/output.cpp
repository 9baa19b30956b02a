#include <format>
#include <iomanip>
#include <iostream>
#include <regex>

#include <unistd.h>

#include "cli/output.hpp"

namespace celm::cli {
namespace {

constexpr std::string_view wipe_line = "\r\x1b[K";

}  // namespace

void print_json(const Json& json) {
  std::cout << json.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
}

std::string csv_field(std::string_view text) {
  static const std::regex negative_number{R"(-\d{1,30}(\.\d{1,30})?)"};
  const bool is_formula =
      text.find_first_of("=+-@\t\r") == 0 && !std::regex_match(text.begin(), text.end(), negative_number);
  const std::string field = concat(is_formula ? "'" : "", text);
  return field.find_first_of(",;\"\t\r\n") == std::string::npos ? field : concat(std::quoted(field, '"', '"'));
}

void warn(std::string_view message) { std::cerr << "celm: " << message << '\n'; }

void warn_of_unknown_classes(const Evaluation& evaluation) {
  if (const auto unknown = evaluation.unknown_classes(); !unknown.empty()) {
    warn("classes that the model does not know count as wrong: " + join(unknown));
  }
}

ProgressBar::ProgressBar() : is_shown_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() { wipe(); }

void ProgressBar::wipe() const {
  if (is_shown_) std::cerr << wipe_line;
}

void ProgressBar::show(std::string_view stage, double done) const {
  constexpr int width = 30;
  if (!is_shown_) return;
  const std::string bar(static_cast<std::size_t>(done * width), '#');
  std::cerr << std::format("{}{:18}[{:{}}] {:.0f}%  {:.1f} s", wipe_line, stage, bar, width, 100 * done,
                           stopwatch_.seconds());
}

}  // namespace celm::cli
