#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include <celm/core/context.hpp>
#include <celm/core/stopwatch.hpp>
#include <celm/eval/metrics.hpp>

namespace celm::cli {

using Json = nlohmann::ordered_json;

void print_json(const Json& json);

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

/// Quoted if need be, and with an apostrophe before anything that a spreadsheet would run as a formula.
std::string csv_field(std::string_view text);

void warn(std::string_view message);

/// Tells standard error about classes that only the test data has.
void warn_of_unknown_classes(const Evaluation& evaluation);

/// A bar on standard error, if that is a terminal. It is wiped when it goes.
class ProgressBar {
 public:
  ProgressBar();
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  /// For as long as the bar lives.
  Progress callback() const {
    return [this](std::string_view stage, double done) { show(stage, done); };
  }
  void wipe() const;

 private:
  void show(std::string_view stage, double done) const;

  bool is_shown_;
  Stopwatch stopwatch_;
};

}  // namespace celm::cli
