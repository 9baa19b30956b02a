#include <immintrin.h>

#include "kernels/integer/vector_gram.hpp"
#include "kernels/integer/vector_sliver.hpp"

namespace celm::backend::integer {
namespace {

struct AvxVnni : VnniLayout<32> {
  static constexpr Size rows = 4;
  static constexpr Size vectors = 2;

  static Words dot(Words sum, Words a, Words b) {
    return reinterpret_cast<Words>(_mm256_dpbusd_avx_epi32(
        reinterpret_cast<__m256i>(sum), reinterpret_cast<__m256i>(a), reinterpret_cast<__m256i>(b)));
  }
  static constexpr auto dot_bytes = dot;
};

}  // namespace

const Kernels avx_vnni_kernels{VectorGram<AvxVnni>::add, VectorSliver<AvxVnni>::multiply};

}  // namespace celm::backend::integer
