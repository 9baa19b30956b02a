#pragma once

// Eigen maps over celm's arrays. celm never lets Eigen allocate, and the compiled library renames Eigen's
// namespace, so an application may build with any -march or sanitizer flags of its own.

#include <type_traits>

#include <Eigen/Core>

#include <celm/core/tensor.hpp>

namespace celm {
namespace detail {

template <class T, int Rows>
using RowMajorArray = Eigen::Array<std::remove_const_t<T>, Rows, Eigen::Dynamic, Eigen::RowMajor>;

template <class T, int Rows>
using ArrayOf = std::conditional_t<std::is_const_v<T>, const RowMajorArray<T, Rows>, RowMajorArray<T, Rows>>;

}  // namespace detail

template <class T>
using ArrayMap = Eigen::Map<detail::ArrayOf<T, Eigen::Dynamic>, Eigen::Unaligned, Eigen::OuterStride<>>;

template <class T>
using RowMap = Eigen::Map<detail::ArrayOf<T, 1>>;

/// The same values as an Eigen array, with no copy. Add `.matrix()` for linear algebra.
template <class T>
ArrayMap<T> map(MatrixView<T> matrix) {
  return {matrix.data, matrix.rows, matrix.cols, Eigen::OuterStride<>{matrix.stride}};
}
template <class T>
ArrayMap<T> map(Tensor<T>& tensor) {
  return map(tensor.view());
}
template <class T>
ArrayMap<const T> map(const Tensor<T>& tensor) {
  return map(tensor.view());
}
template <class T>
RowMap<T> map(std::span<T> values) {
  return {values.data(), std::ssize(values)};
}

}  // namespace celm
