#pragma once

namespace celm::backend {

/// Keeps OpenBLAS to at most `count` threads while it lives, so that its pool and celm's never nest. The setting is
/// process-wide: overlapping scopes get the smallest count, and the last one to end restores the application's.
class BlasThreads {
 public:
  explicit BlasThreads(int count);
  ~BlasThreads();
  BlasThreads(const BlasThreads&) = delete;
  BlasThreads& operator=(const BlasThreads&) = delete;
};

/// Makes OpenBLAS's idle threads sleep after half a millisecond. They otherwise spin for a tenth of a second, on
/// cores that celm's threads are waiting for. Only for the start of a program that owns its process.
void rest_idle_blas_threads();

}  // namespace celm::backend
