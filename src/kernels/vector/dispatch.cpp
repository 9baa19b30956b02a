// Highway compiles this file once for each target, by including it again.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <numbers>
#include <utility>
#include <vector>

#include <celm/backend/isa.hpp>
#include <celm/backend/rounded_block.hpp>

#include "kernels/footprints.hpp"
#include "kernels/integer/dispatch.hpp"
#include "kernels/panels.hpp"
#include "kernels/vector/dispatch.hpp"

// clang-format off
// The kernels need a lane count that is known when they are compiled, and gain nothing from the other targets here.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/vector/dispatch.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
#include "kernels/vector/lanes-inl.hpp"
#include "kernels/vector/elementwise-inl.hpp"
#include "kernels/vector/norms-inl.hpp"
#include "kernels/vector/dot_products-inl.hpp"
#include "kernels/vector/rounded_products-inl.hpp"
#include "kernels/vector/dense-inl.hpp"
#include "kernels/vector/convolution-inl.hpp"
#include "kernels/vector/reduction-inl.hpp"
#include "kernels/vector/resize-inl.hpp"
#include "kernels/vector/pooling-inl.hpp"
#include "kernels/vector/fused-inl.hpp"
#include "kernels/vector/gradient-inl.hpp"
#include "kernels/vector/warp-inl.hpp"
#include "kernels/vector/rounding-inl.hpp"
#include "kernels/vector/sparse-inl.hpp"
// clang-format on

namespace celm::backend::HWY_NAMESPACE {

template <class T>
constexpr MapKernels<T> kernels_in{run<T>,
                                   run_dense<T>,
                                   activate<T>,
                                   scale<T>,
                                   power<T>,
                                   centre<T>,
                                   standardise<T>,
                                   normalise<T>,
                                   resize<T>,
                                   warp<T>,
                                   gradient<T>,
                                   intersect<T>,
                                   add_sparse_product<T>,
                                   add_sparse_transposed<T>};

constexpr VectorKernels kernels{kernels_in<float>, kernels_in<double>, {round_columns, round_row, restore_row}};

}  // namespace celm::backend::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace celm::backend {
namespace {

const VectorKernels& active_kernels() {
  const Isa isa = active_isa();
  const VectorKernels* chosen = nullptr;  // stays null for a target that the build's own -march rules out
  if (isa == Isa::neon) chosen = HWY_CHOOSE_NEON(kernels);
  if (isa == Isa::sse4) chosen = HWY_CHOOSE_SSE4(kernels);
  if (isa == Isa::avx2 || isa == Isa::avx_vnni) chosen = HWY_CHOOSE_AVX2(kernels);
  if (isa >= Isa::avx512) chosen = HWY_CHOOSE_AVX3(kernels);
  return chosen != nullptr ? *chosen : HWY_STATIC_DISPATCH(kernels);
}

template <Scalar T>
const MapKernels<T>& map_kernels() {
  if constexpr (std::same_as<T, float>) {
    return active_kernels().in_float;
  } else {
    return active_kernels().in_double;
  }
}

}  // namespace

const RoundingKernels& rounding_kernels() { return active_kernels().rounding; }

template <Scalar T>
void run(const Fused& operations, Batch<const T> in, Batch<T> out) {
  map_kernels<T>().run(operations, in, out);
}

template <Scalar T>
void run(const Dense& dense, ConstView<T> in, MatrixView<T> out) {
  map_kernels<T>().run_dense(dense, in, out);
}

template <Scalar T>
void activate(Activation activation, std::span<const T> in, std::span<T> out) {
  map_kernels<T>().activate(activation, in, out);
}

template <Scalar T>
void scale(std::span<const T> in, T factor, std::span<T> out) {
  map_kernels<T>().scale(in, factor, out);
}

template <Scalar T>
void power(std::span<const T> in, T exponent, std::span<T> out) {
  map_kernels<T>().power(in, exponent, out);
}

template <Scalar T>
void standardise(ConstView<T> in, MatrixView<T> out) {
  map_kernels<T>().standardise(in, out);
}

template <Scalar T>
void resize(Batch<const T> in, Batch<T> out, Interpolation interpolation) {
  map_kernels<T>().resize(in, out, interpolation);
}

template <Scalar T>
void warp(const Shape& shape, std::span<const T> image, std::span<const float> places, std::span<T> out) {
  map_kernels<T>().warp(shape, image, places, out);
}

template <Scalar T>
double centre(std::span<const T> in, std::span<const T> centre, T scale, std::span<T> out) {
  return map_kernels<T>().centre(in, centre, scale, out);
}

template <Scalar T>
void normalise(Batch<const T> in, T floor, T clip, Batch<T> out) {
  map_kernels<T>().normalise(in, floor, clip, out);
}

template <Scalar T>
void gradient(Batch<const T> in, Batch<T> out) {
  map_kernels<T>().gradient(in, out);
}

template <Scalar T>
void intersect(const Weights& weights, ConstView<T> in, MatrixView<T> out) {
  map_kernels<T>().intersect(weights, in, out);
}

template <Scalar T>
void add_product(const SparseBlock<T>& a, ConstView<T> x, MatrixView<T> y) {
  map_kernels<T>().add_sparse_product(a, x, y);
}

template <Scalar T>
void add_transposed(const SparseBlock<T>& a, ConstView<T> y, MatrixView<T> x) {
  map_kernels<T>().add_sparse_transposed(a, y, x);
}

// NOLINTBEGIN(bugprone-macro-parentheses): `T` names a type
#define CELM_INSTANTIATE(T)                                                                   \
  template void run(const Fused&, Batch<const T>, Batch<T>);                                  \
  template void run<T>(const Dense&, MatrixView<const T>, MatrixView<T>);                     \
  template void activate(Activation, std::span<const T>, std::span<T>);                       \
  template void scale(std::span<const T>, T, std::span<T>);                                   \
  template void power(std::span<const T>, T, std::span<T>);                                   \
  template void standardise<T>(MatrixView<const T>, MatrixView<T>);                           \
  template void resize(Batch<const T>, Batch<T>, Interpolation);                              \
  template void warp(const Shape&, std::span<const T>, std::span<const float>, std::span<T>); \
  template double centre(std::span<const T>, std::span<const T>, T, std::span<T>);            \
  template void normalise(Batch<const T>, T, T, Batch<T>);                                    \
  template void gradient(Batch<const T>, Batch<T>);                                           \
  template void intersect<T>(const Weights&, MatrixView<const T>, MatrixView<T>);             \
  template void add_product(const SparseBlock<T>&, MatrixView<const T>, MatrixView<T>);       \
  template void add_transposed(const SparseBlock<T>&, MatrixView<const T>, MatrixView<T>)
// NOLINTEND(bugprone-macro-parentheses)
CELM_INSTANTIATE(float);
CELM_INSTANTIATE(double);

}  // namespace celm::backend
#endif
