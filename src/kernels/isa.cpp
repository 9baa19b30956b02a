#include <algorithm>
#include <atomic>
#include <cstdlib>

#include <hwy/targets.h>

#include <celm/backend/isa.hpp>

#ifdef CELM_X86_KERNELS
#include <cpuid.h>
#include <sys/syscall.h>
#include <unistd.h>
#endif

namespace celm::backend {
namespace {

#ifdef CELM_X86_KERNELS
struct ExtendedFeatures {
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  explicit ExtendedFeatures(unsigned subleaf) { __get_cpuid_count(7, subleaf, &eax, &ebx, &ecx, &edx); }
};

bool has_avx_vnni() { return (ExtendedFeatures{1}.eax >> 4 & 1) != 0; }
bool has_avx512_vnni() { return (ExtendedFeatures{0}.ecx >> 11 & 1) != 0; }

/// Linux hands out the tile registers only on request, and may refuse.
bool has_amx() {
  constexpr unsigned tile_and_int8 = 3U << 24;
  constexpr long request_permission = 0x1023;  // ARCH_REQ_XCOMP_PERM
  constexpr long tile_data = 18;               // XFEATURE_XTILEDATA
  return (ExtendedFeatures{0}.edx & tile_and_int8) == tile_and_int8 &&
         syscall(SYS_arch_prctl, request_permission, tile_data) == 0;
}
#endif

std::vector<Isa> detect() {
  const auto has = [targets = hwy::SupportedTargets()](std::int64_t target) { return (targets & target) != 0; };
  std::vector<Isa> found{Isa::portable};
  if (has(HWY_NEON)) found.push_back(Isa::neon);
#ifdef CELM_X86_KERNELS
  if (has(HWY_SSE4)) found.push_back(Isa::sse4);
  if (has(HWY_AVX2)) found.push_back(Isa::avx2);
  if (has(HWY_AVX2) && has_avx_vnni()) found.push_back(Isa::avx_vnni);
  if (has(HWY_AVX3)) found.push_back(Isa::avx512);
  if (has(HWY_AVX3) && has_avx512_vnni()) found.push_back(Isa::avx512_vnni);
  if (has(HWY_AVX3) && has_amx()) found.push_back(Isa::amx);
#endif
  return found;
}

Isa fastest_up_to(Isa limit) { return *std::prev(std::ranges::upper_bound(supported_isas(), limit)); }

std::atomic<Isa>& active() {
  static std::atomic<Isa> isa = [] {
    const char* name = std::getenv("CELM_ISA");
    return fastest_up_to(name != nullptr && *name != '\0' ? parse_name<Isa>(name, "CELM_ISA") : Isa::amx);
  }();
  return isa;
}

}  // namespace

const std::vector<Isa>& supported_isas() {
  static const std::vector<Isa> isas = detect();
  return isas;
}

Isa active_isa() { return active(); }

void limit_isa(Isa limit) { active() = fastest_up_to(limit); }

}  // namespace celm::backend
