// Each format has a function that recognises its files at a path, and says how to read their parts.

#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <celm/data/readers.hpp>

namespace celm::io {

namespace fs = std::filesystem;

/// Thrown for samples without labels, such as a competition's test part.
class Unlabelled : public Error {
 public:
  using Error::Error;
};

/// Any of them may be missing.
struct Parts {
  using Read = std::function<Dataset(const ReadOptions&)>;

  Read train{};
  Read test{};
  Read validation{};
  bool are_pictures = false;
};

/// The part that a word in the name stands for, such as "test" in "mnist_test.csv". Null if there is none.
using Part = Parts::Read Parts::*;
Part part_named(std::string_view name);

/// The first and the end of this rank's run among that many samples.
inline std::pair<Index, Index> share_of(Index count, const Team& team) {
  return {count * team.rank() / team.size(), count * (team.rank() + 1) / team.size()};
}

/// ASCII letters only.
std::string lower_case(std::string_view text);

/// The runs of letters and digits, in lower case.
std::vector<std::string> words_of(std::string_view name);

/// What a folder holds, sorted, without hidden files and archives' leftovers.
std::vector<fs::path> visible_entries(const fs::path& folder);

std::optional<Parts> find_matrix_files(const fs::path& path);
std::optional<Parts> find_class_folders(const fs::path& path, Index least_classes);
std::optional<Parts> find_numpy_arrays(const fs::path& path);
std::optional<Parts> find_text_files(const fs::path& path);

}  // namespace celm::io
