#pragma once

#include <algorithm>
#include <span>
#include <utility>

#include <celm/core/memory.hpp>
#include <celm/core/shape.hpp>
#include <celm/core/view.hpp>

namespace celm {

/// An owning array of numbers. As a matrix or a batch, its first axis counts the rows or the samples.
template <class T>
class Tensor {
 public:
  Tensor() = default;

  /// Filled with zeros.
  explicit Tensor(const Shape& shape) : Tensor(shape, detail::Fill::zeros) {}
  Tensor(Index rows, Index cols) : Tensor(Shape{rows, cols}) {}

  static Tensor uninitialized(const Shape& shape) { return Tensor{shape, detail::Fill::nothing}; }

  /// A copy of a matrix of any number type.
  template <class From>
  static Tensor from(MatrixView<From> matrix) {
    Tensor result = uninitialized({matrix.rows, matrix.cols});
    copy(matrix, result.view());
    return result;
  }

  template <class From>
  static Tensor from_transposed(MatrixView<From> matrix) {
    Tensor result = uninitialized({matrix.cols, matrix.rows});
    copy_transposed(matrix, result.view());
    return result;
  }

  Tensor(const Tensor& other) : Tensor(other.shape_, detail::Fill::nothing) {
    std::ranges::copy(other.values(), data());
  }
  Tensor(Tensor&& other) noexcept { swap(other); }
  Tensor& operator=(Tensor other) noexcept {
    swap(other);
    return *this;
  }
  ~Tensor() = default;

  template <class To>
  Tensor<To> cast() const {
    auto result = Tensor<To>::uninitialized(shape_);
    copy(view(), result.view());
    return result;
  }

  /// The same values under another shape of the same size.
  Tensor reshaped(const Shape& shape) && {
    if (shape.size() != size()) throw Error("cannot reshape ", shape_, " to ", shape);
    shape_ = shape;
    return std::move(*this);
  }

  /// A copy of those entries of the first axis.
  Tensor pick(std::span<const Index> indices) const {
    Tensor result =
        uninitialized(shape_.rank() == 1 ? Shape{std::ssize(indices)} : shape_.item().times(std::ssize(indices)));
    for (Index i = 0; i < result.rows(); ++i)
      std::ranges::copy(view().row(indices[i]), result.view().row(i).begin());
    return result;
  }

  /// The leading rows of a matrix, without a copy.
  Tensor first_rows(Index count) && {
    shape_ = {std::min(count, rows()), cols()};
    return std::move(*this);
  }

  const Shape& shape() const { return shape_; }
  Index size() const { return shape_.size(); }
  Index rows() const { return shape_[0]; }
  Index cols() const { return shape_.item_size(); }

  T* data() { return static_cast<T*>(bytes_.get()); }
  const T* data() const { return static_cast<const T*>(bytes_.get()); }
  std::span<T> values() { return {data(), static_cast<std::size_t>(size())}; }
  std::span<const T> values() const { return {data(), static_cast<std::size_t>(size())}; }
  T& operator[](Index index) { return data()[index]; }
  const T& operator[](Index index) const { return data()[index]; }
  T& operator()(Index row, Index col) { return view()(row, col); }
  const T& operator()(Index row, Index col) const { return view()(row, col); }

  MatrixView<T> view() { return {data(), rows(), cols()}; }
  MatrixView<const T> view() const { return {data(), rows(), cols()}; }
  operator MatrixView<const T>() const { return view(); }

  Batch<T> batch() { return {data(), rows(), shape_.item()}; }
  Batch<const T> batch() const { return {data(), rows(), shape_.item()}; }

 private:
  Tensor(const Shape& shape, detail::Fill fill)
      : shape_(shape), bytes_(detail::allocate(shape.size() * Index{sizeof(T)}, fill)) {}

  void swap(Tensor& other) noexcept {
    std::swap(shape_, other.shape_);
    std::swap(bytes_, other.bytes_);
  }

  Shape shape_;
  detail::Bytes bytes_;
};

}  // namespace celm
