#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include <celm/core/names.hpp>

namespace celm::backend {

/// The instruction sets that celm has kernels for, slowest first.
enum class Isa { portable, neon, sse4, avx2, avx_vnni, avx512, avx512_vnni, amx };
constexpr auto names_of(Isa) {
  return std::to_array<std::string_view>(
      {"portable", "neon", "sse4", "avx2", "avx-vnni", "avx512", "avx512-vnni", "amx"});
}

/// Those that this CPU and operating system can run, slowest first.
const std::vector<Isa>& supported_isas();

/// The one in use: the fastest supported, or the fastest up to the one that the environment's `CELM_ISA` names.
Isa active_isa();

/// Switches the whole process to the fastest supported set up to `limit`. For tests and benchmarks.
void limit_isa(Isa limit);

/// OpenBLAS's version and the kernels that it runs.
std::string blas_description();

}  // namespace celm::backend
