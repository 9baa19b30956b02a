#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <span>
#include <string_view>

#include <celm/core/stopwatch.hpp>
#include <celm/core/types.hpp>

namespace celm {

/// The same for the same bytes, within one build.
template <class Values>
std::uint64_t fingerprint(const Values& values) {
  const auto bytes = std::as_bytes(std::span{values});
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

/// Keeps a fit's running sums in a folder, so that the same fit can go on from them after it was killed. A file is
/// named by a key that stands for all that its sums depend on, so no other fit takes it for its own.
class Checkpoint {
 public:
  using Parts = std::span<const std::span<std::byte>>;

  /// Makes the folder, and throws unless it can be written. `key` stands for the data.
  Checkpoint(std::filesystem::path folder, double seconds, std::uint64_t key);

  /// Fills the parts, if they were kept under that key.
  bool restore(std::uint64_t key, Parts parts);

  /// Replaces them, if `seconds` have passed since the last time.
  void keep(std::uint64_t key, Parts parts);

  /// Removes the files of this fit.
  void clear() const;

 private:
  std::filesystem::path path_of(std::uint64_t key);

  std::filesystem::path folder_;
  double seconds_;
  std::uint64_t key_;
  Stopwatch since_;
  std::set<std::filesystem::path> used_;
};

}  // namespace celm
