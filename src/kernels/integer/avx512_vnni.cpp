#include <immintrin.h>

#include "kernels/integer/vector_gram.hpp"
#include "kernels/integer/vector_sliver.hpp"

namespace celm::backend::integer {
namespace {

struct Avx512Vnni : VnniLayout<64> {
  static constexpr Size rows = 8;
  static constexpr Size vectors = 2;

  static Words dot(Words sum, Words a, Words b) {
    return reinterpret_cast<Words>(_mm512_dpbusd_epi32(reinterpret_cast<__m512i>(sum), reinterpret_cast<__m512i>(a),
                                                       reinterpret_cast<__m512i>(b)));
  }
  static constexpr auto dot_bytes = dot;
};

}  // namespace

const Kernels avx512_vnni_kernels{VectorGram<Avx512Vnni>::add, VectorSliver<Avx512Vnni>::multiply};

}  // namespace celm::backend::integer
