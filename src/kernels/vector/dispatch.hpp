#pragma once

// The Highway kernels of the active instruction set. They are written once, in the -inl.hpp files beside this one.

#include <cstdint>
#include <span>

#include <celm/backend/operations.hpp>
#include <celm/backend/sparse.hpp>

namespace celm::backend {

template <Scalar T>
struct MapKernels {
  void (*run)(const Fused&, Batch<const T>, Batch<T>);
  void (*run_dense)(const Dense&, MatrixView<const T>, MatrixView<T>);
  void (*activate)(Activation, std::span<const T>, std::span<T>);
  void (*scale)(std::span<const T>, T, std::span<T>);
  void (*power)(std::span<const T>, T, std::span<T>);
  double (*centre)(std::span<const T>, std::span<const T>, T, std::span<T>);
  void (*standardise)(MatrixView<const T>, MatrixView<T>);
  void (*normalise)(Batch<const T>, T, T, Batch<T>);
  void (*resize)(Batch<const T>, Batch<T>, Interpolation);
  void (*warp)(const Shape&, std::span<const T>, std::span<const float>, std::span<T>);
  void (*gradient)(Batch<const T>, Batch<T>);
  void (*intersect)(const Weights&, MatrixView<const T>, MatrixView<T>);
  void (*add_sparse_product)(const SparseBlock<T>&, MatrixView<const T>, MatrixView<T>);
  void (*add_sparse_transposed)(const SparseBlock<T>&, MatrixView<const T>, MatrixView<T>);
};

/// See `RoundedBlock` for the layout of panels and words.
struct RoundingKernels {
  void (*round_columns)(MatrixView<const float> values, MatrixView<std::int32_t> panels, float* steps);
  float (*round_row)(std::span<const float> values, std::int32_t* words);  ///< returns the step
  void (*restore_row)(const std::int32_t* words, float step, std::span<float> values);
};

struct VectorKernels {
  MapKernels<float> in_float;
  MapKernels<double> in_double;
  RoundingKernels rounding;
};

const RoundingKernels& rounding_kernels();

}  // namespace celm::backend
