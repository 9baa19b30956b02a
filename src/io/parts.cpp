#include <algorithm>
#include <map>
#include <ranges>

#include "files/file_error.hpp"
#include "io/parts.hpp"

namespace celm::io {

std::string lower_case(std::string_view text) {
  std::string result{text};
  for (char& letter : result)
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  return result;
}

std::vector<std::string> words_of(std::string_view name) {
  std::string text = lower_case(name.substr(0, 256));
  std::ranges::replace_if(text, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); }, ' ');
  return text | std::views::split(' ') | std::views::filter(std::ranges::size) |
         std::ranges::to<std::vector<std::string>>();
}

Part part_named(std::string_view name) {
  static const std::map<std::string, Part> parts{{"train", &Parts::train},      {"training", &Parts::train},
                                                 {"test", &Parts::test},        {"testing", &Parts::test},
                                                 {"t10k", &Parts::test},        {"val", &Parts::validation},
                                                 {"valid", &Parts::validation}, {"validation", &Parts::validation}};
  for (const std::string& word : words_of(name)) {
    if (parts.contains(word)) return parts.at(word);
  }
  return nullptr;
}

std::vector<fs::path> visible_entries(const fs::path& folder) {
  std::vector<fs::path> entries =
      files::naming(folder, [&] { return std::vector<fs::path>{fs::directory_iterator{folder}, {}}; });
  std::erase_if(entries, [](const fs::path& path) {
    return path.filename().string().starts_with('.') || path.filename() == "__MACOSX";
  });
  std::ranges::sort(entries);
  return entries;
}

}  // namespace celm::io
