#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <sstream>
#include <string_view>

#include <cblas.h>
#include <dlfcn.h>

#include <celm/backend/isa.hpp>

#include "kernels/openblas.hpp"

namespace celm::backend {
namespace {

std::mutex scopes_mutex;
int open_scopes = 0;
int application_threads = 0;

#ifdef CELM_X86_KERNELS
bool only_blas_threads_run() {
  std::error_code error;
  const auto threads = std::distance(std::filesystem::directory_iterator{"/proc/self/task", error}, {});
  return !error && threads <= (openblas_get_parallel() == OPENBLAS_THREAD ? openblas_get_num_threads() : 1);
}

/// OpenBLAS before 0.3.25 takes CPUs newer than itself for a Pentium 4, and runs five to seven times slower. Making
/// it choose again is safe only while no other thread can be inside it, so this happens at load or not at all.
[[gnu::constructor]] void correct_misdetected_cpu() {
  constexpr const char* core_type = "OPENBLAS_CORETYPE";
  if (std::string_view{openblas_get_corename()} != "Prescott" || std::getenv(core_type) != nullptr) return;

  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !only_blas_threads_run()) return;
  auto* quit = reinterpret_cast<void (*)()>(dlsym(RTLD_DEFAULT, "gotoblas_dynamic_quit"));
  auto* init = reinterpret_cast<void (*)()>(dlsym(RTLD_DEFAULT, "gotoblas_dynamic_init"));
  if (quit == nullptr || init == nullptr) return;

  const int threads = openblas_get_num_threads();
  setenv(core_type, __builtin_cpu_supports("avx512vl") ? "SkylakeX" : "Haswell", 1);
  quit();
  init();
  unsetenv(core_type);
  openblas_set_num_threads(threads);
}
#endif

}  // namespace

BlasThreads::BlasThreads(int count) {
  const std::scoped_lock lock{scopes_mutex};
  const int current = openblas_get_num_threads();
  if (open_scopes++ == 0) application_threads = current;
  if (count < current) openblas_set_num_threads(count);
}

BlasThreads::~BlasThreads() {
  const std::scoped_lock lock{scopes_mutex};
  if (--open_scopes == 0) openblas_set_num_threads(application_threads);
}

void rest_idle_blas_threads() {
  auto* read_settings = reinterpret_cast<void (*)()>(dlsym(RTLD_DEFAULT, "openblas_read_env"));
  auto* stop_pool = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "blas_thread_shutdown_"));
  if (read_settings == nullptr || stop_pool == nullptr) return;
  setenv("OPENBLAS_THREAD_TIMEOUT", "20", 0);  // log2 of cycles
  read_settings();
  stop_pool();  // it starts again when it is needed, as after a fork
}

std::string blas_description() {
  std::string name;
  std::string version;
  std::istringstream{openblas_get_config()} >> name >> version;
  return concat(name, " ", version, " (", openblas_get_corename(), ")");
}

}  // namespace celm::backend
