#include <immintrin.h>

#include "kernels/gram_vectors.hpp"

namespace celm::backend::gram {
namespace {

struct Avx512Vnni : VnniLayout<64> {
  static constexpr Size rows = 8;
  static constexpr Size vectors = 2;

  static Words dot(Words sum, Words a, Words b) {
    return reinterpret_cast<Words>(_mm512_dpbusd_epi32(reinterpret_cast<__m512i>(sum), reinterpret_cast<__m512i>(a),
                                                       reinterpret_cast<__m512i>(b)));
  }
};

}  // namespace

void add_with_avx512_vnni(const Strip& strip) { VectorKernel<Avx512Vnni>::add(strip); }

}  // namespace celm::backend::gram
