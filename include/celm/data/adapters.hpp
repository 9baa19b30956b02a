// The caller's own containers as sources and data sets, without a copy. They must outlive what is made of them.

#pragma once

#include <concepts>
#include <span>
#include <vector>

#include <celm/core/eigen.hpp>
#include <celm/data/dataset.hpp>

namespace celm {

/// An Eigen matrix, array, map or block of either storage order, with one sample of that shape in each row.
template <class Derived>
Source borrow_rows(const Eigen::DenseBase<Derived>& matrix, const Shape& shape) {
  using Value = Derived::Scalar;
  if (matrix.cols() != shape.size()) throw Error("rows of ", matrix.cols(), " values are not samples of ", shape);
  const Derived& stored = matrix.derived();
  return {
      matrix.rows(), shape,
      [data = stored.data(), down = stored.rowStride(), across = stored.colStride()](Indices indices, auto out) {
        std::vector<Value> row(out.shape.size());
        for (Index i = 0; i < out.size; ++i) {
          for (Index j = 0; j < std::ssize(row); ++j) row[j] = data[indices[i] * down + j * across];
          convert_sample<Value>(row, out.sample(i), indices[i]);
        }
      }};
}

/// A data set of the caller's own type. `read` is called from several threads at once, and `label` gives a whole
/// number or a name.
template <class D>
concept DatasetType = requires(const D data, Index index, std::span<float> values) {
  { data.size() } -> std::convertible_to<Index>;
  { data.shape() } -> std::convertible_to<Shape>;
  data.label(index);
  data.read(index, values);
};

template <DatasetType D>
Dataset borrow_dataset(const D& data) {
  const Source samples{static_cast<Index>(data.size()), data.shape(), [&data](Indices indices, auto out) {
                         std::vector<float> values(out.shape.size());
                         for (Index i = 0; i < out.size; ++i) {
                           data.read(indices[i], std::span{values});
                           convert_sample<float>(values, out.sample(i), indices[i]);
                         }
                       }};
  std::vector<std::string> names(samples.size());
  for (Index i = 0; i < samples.size(); ++i) {
    if constexpr (std::integral<std::remove_cvref_t<decltype(data.label(i))>>) {
      names[i] = std::to_string(data.label(i));
    } else {
      names[i] = data.label(i);
    }
  }
  return Dataset::named(samples, names);
}

template <DatasetType D>
void borrow_dataset(const D&& temporary) = delete;

}  // namespace celm
