#pragma once

#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>

namespace celm {

/// Prints the parts one after another.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return std::move(text).str();
}

/// Prints the items with a separator between them.
template <class Items>
std::string join(const Items& items, const char* separator = ", ") {
  std::string text;
  const char* before = "";
  for (const auto& item : items) {
    text += concat(before, item);
    before = separator;
  }
  return text;
}

/// Bad data, a bad file or a failed fit. The message names the value at fault.
class Error : public std::runtime_error {
 public:
  template <class... Parts>
  explicit Error(const Parts&... parts) : std::runtime_error(concat(parts...)) {}
};

/// An option that is unknown or out of range.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace celm
