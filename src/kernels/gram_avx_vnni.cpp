#include <immintrin.h>

#include "kernels/gram_vectors.hpp"

namespace celm::backend::gram {
namespace {

struct AvxVnni : VnniLayout<32> {
  static constexpr Size rows = 4;
  static constexpr Size vectors = 2;

  static Words dot(Words sum, Words a, Words b) {
    return reinterpret_cast<Words>(_mm256_dpbusd_avx_epi32(
        reinterpret_cast<__m256i>(sum), reinterpret_cast<__m256i>(a), reinterpret_cast<__m256i>(b)));
  }
};

}  // namespace

void add_with_avx_vnni(const Strip& strip) { VectorKernel<AvxVnni>::add(strip); }

}  // namespace celm::backend::gram
