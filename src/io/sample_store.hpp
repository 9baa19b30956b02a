#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>
#include <vector>

#include <celm/core/types.hpp>

namespace celm::io {

/// Samples of any lengths: in memory up to an allowance, and beyond it in a temporary file that has no name.
class SampleStore {
 public:
  using Values = std::vector<std::uint16_t>;

  explicit SampleStore(Index allowance) : room_(allowance) {}

  void append(Values values);

  /// From any thread. The result may lie in `scratch`.
  std::span<const std::uint16_t> read(Index index, Values& scratch) const;

 private:
  Index room_;
  std::vector<Values> in_memory_;  // the first samples
  std::vector<Index> offsets_{0};  // of the others in the file, and its end
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

}  // namespace celm::io
