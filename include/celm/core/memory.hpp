#pragma once

#include <memory>
#include <string>

#include <celm/core/types.hpp>

namespace celm {

/// The bytes that this process can still take: the least of free memory, its container's limit and its own.
Index available_memory();

/// The bytes that this process holds now.
Index resident_memory();

/// The most that tensors have taken since its construction, beyond what they took then. It counts those of all
/// threads, from 4 kB up. Meters may nest.
class MemoryMeter {
 public:
  MemoryMeter();
  ~MemoryMeter();
  MemoryMeter(const MemoryMeter&) = delete;
  MemoryMeter& operator=(const MemoryMeter&) = delete;

  Index peak_bytes() const;

 private:
  Index start_;
  Index outer_peak_;
};

/// Gives back to the system what the allocator holds but nothing uses.
void release_free_memory();

/// A byte count for people: "1.2 GB".
std::string format_bytes(double bytes);

namespace detail {

enum class Fill { zeros, nothing };

struct ReleaseBytes {
  Index size;
  void operator()(void* bytes) const noexcept;
};
using Bytes = std::unique_ptr<void, ReleaseBytes>;

/// Aligned to a cache line; large blocks sit on huge pages. Compiled, so that the application's flags cannot
/// change how a tensor is allocated or freed.
Bytes allocate(Index size, Fill fill);

}  // namespace detail
}  // namespace celm
