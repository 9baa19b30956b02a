#include <immintrin.h>

#include "kernels/integer/vector_gram.hpp"
#include "kernels/integer/vector_sliver.hpp"

namespace celm::backend::integer {
namespace {

/// Values are widened to 16 bits for vpmaddwd, which makes twice the products of a float FMA.
struct Avx2 {
  using Words [[gnu::vector_size(32)]] = std::int32_t;
  using Floats [[gnu::vector_size(32)]] = float;
  static constexpr Size rows = 4;
  static constexpr Size vectors = 2;
  static constexpr Size passes = 2;
  static constexpr std::int32_t bias = 0;

  /// The even bytes, then the odd ones.
  static Words unpack(Words words, Size pass) {
    const auto bytes = reinterpret_cast<__m256i>(words);
    return reinterpret_cast<Words>(_mm256_srai_epi16(pass == 0 ? _mm256_slli_epi16(bytes, 8) : bytes, 8));
  }

  static Words dot(Words sum, Words a, Words b) {
    sum += reinterpret_cast<Words>(_mm256_madd_epi16(reinterpret_cast<__m256i>(a), reinterpret_cast<__m256i>(b)));
    asm("" : "+x"(sum));  // or the compiler regroups the unrolled additions and runs out of registers
    return sum;
  }

  static Words dot_bytes(Words sum, Words a, Words b) {
    const __m256i pairs = _mm256_maddubs_epi16(reinterpret_cast<__m256i>(a), reinterpret_cast<__m256i>(b));
    return dot(sum, reinterpret_cast<Words>(pairs), Words{} + 0x10001);
  }
};

}  // namespace

const Kernels avx2_kernels{VectorGram<Avx2>::add, VectorSliver<Avx2>::multiply};

}  // namespace celm::backend::integer
