#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstring>
#include <filesystem>
#include <format>
#include <fstream>
#include <limits>
#include <new>
#include <optional>

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <celm/core/error.hpp>
#include <celm/core/memory.hpp>

namespace celm {
namespace {

constexpr std::align_val_t cache_line{64};

/// From here up a block is mapped: it comes zeroed, and each thread faults in its own huge pages.
/// Smaller ones are scratch arrays, which malloc recycles without page faults.
constexpr Index mapped_size = Index{16} << 20;

constexpr Index metered_size = 4096;
std::atomic<Index> held_bytes = 0;
std::atomic<Index> most_held_bytes = 0;

void raise_peak(Index bytes) {
  for (Index peak = most_held_bytes; peak < bytes && !most_held_bytes.compare_exchange_weak(peak, bytes);) {
  }
}

detail::Bytes metered(void* bytes, Index size) {
  if (size >= metered_size) raise_peak(held_bytes += size);
  return {bytes, {size}};
}

/// The number after `key` in a file of the kernel's, or its first word if the key is empty.
std::optional<Index> read_number(const std::filesystem::path& path, const std::string& key = "") {
  std::ifstream file{path};
  for (std::string word; word != key && file >> word;) {
  }
  Index number = 0;
  return file >> number ? std::optional{number} : std::nullopt;
}

/// Room under the memory limits of this process's control group and its parents. File cache can be reclaimed.
Index room_in_container() {
  Index room = std::numeric_limits<Index>::max();
  std::ifstream groups{"/proc/self/cgroup"};
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && !line.contains(":memory:")) continue;
    const std::filesystem::path root = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (auto group = std::filesystem::path{line.substr(line.find('/'))}.relative_path();;
         group = group.parent_path()) {
      if (const auto limit = read_number(root / group / (unified ? "memory.max" : "memory.limit_in_bytes"))) {
        room = std::min(
            room, *limit - read_number(root / group / "memory.stat", unified ? "anon" : "total_rss").value_or(0));
      }
      if (group.empty()) break;
    }
  }
  return room;
}

Index measure_available_memory() {
  const Index page = sysconf(_SC_PAGESIZE);
  const auto free_kilobytes = read_number("/proc/meminfo", "MemAvailable:");
  Index room =
      std::min(free_kilobytes ? *free_kilobytes * 1024 : sysconf(_SC_PHYS_PAGES) * page, room_in_container());
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    room = std::min(room, static_cast<Index>(limit.rlim_cur) - read_number("/proc/self/statm").value_or(0) * page);
  }
  return std::max<Index>(room, 0);
}

}  // namespace

/// Asking the kernel takes longer than a small fit, so an answer is kept for a moment, less what was allocated
/// since.
Index available_memory() {
  using Clock = std::chrono::steady_clock;
  thread_local Clock::time_point stale_at;
  thread_local Index free_and_held = 0;
  if (Clock::now() >= stale_at) {
    free_and_held = measure_available_memory() + held_bytes;
    stale_at = Clock::now() + std::chrono::milliseconds{10};
  }
  return std::max<Index>(free_and_held - held_bytes, 0);
}

Index resident_memory() { return 1024 * read_number("/proc/self/status", "VmRSS:").value_or(0); }

MemoryMeter::MemoryMeter() : start_(held_bytes), outer_peak_(most_held_bytes.exchange(start_)) {}

MemoryMeter::~MemoryMeter() { raise_peak(outer_peak_); }

Index MemoryMeter::peak_bytes() const { return std::max<Index>(most_held_bytes - start_, 0); }

void release_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

std::string format_bytes(double bytes) {
  constexpr std::array units{"bytes", "kB", "MB", "GB", "TB", "PB"};
  std::size_t unit = 0;
  for (; bytes >= 1000 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  return std::format("{:.{}f} {}", bytes, unit == 0 ? 0 : 1, units[unit]);
}

detail::Bytes detail::allocate(Index size, Fill fill) {
  const auto length = static_cast<std::size_t>(size);
  if (size < mapped_size) {
    Bytes bytes = metered(::operator new(length, cache_line), size);
    if (fill == Fill::zeros) std::memset(bytes.get(), 0, length);
    return bytes;
  }
  void* bytes = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (bytes == MAP_FAILED)
    throw Error("out of memory: ", format_bytes(static_cast<double>(size)), " more are needed");
#ifdef MADV_HUGEPAGE
  madvise(bytes, length, MADV_HUGEPAGE);
#endif
  return metered(bytes, size);
}

void detail::ReleaseBytes::operator()(void* bytes) const noexcept {
  if (size >= metered_size) held_bytes -= size;
  if (size < mapped_size) {
    ::operator delete(bytes, cache_line);
  } else {
    munmap(bytes, static_cast<std::size_t>(size));
  }
}

}  // namespace celm
