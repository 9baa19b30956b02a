#include <celm/backend/sparse.hpp>

namespace celm::backend {

template <Scalar T>
SparseRows<T>::SparseRows(ConstView<T> dense) {
  for (Index row = 0; row < dense.rows; ++row) {
    std::uint32_t count = 0;
    for (const T value : dense.row(row)) count += value != 0 ? 1 : 0;
    starts.push_back(starts.back() + count);
  }
  // Every value is written, and only those that are not zero are kept: there is no branch to mispredict.
  columns = Tensor<std::uint32_t>::uninitialized({starts.back() + 1});
  values = Tensor<T>::uninitialized({starts.back() + 1});
  Index next = 0;
  for (Index row = 0; row < dense.rows; ++row) {
    for (Index col = 0; col < dense.cols; ++col) {
      const T value = dense(row, col);
      columns[next] = static_cast<std::uint32_t>(col);
      values[next] = value;
      next += value != 0 ? 1 : 0;
    }
  }
}

template struct SparseRows<float>;
template struct SparseRows<double>;

}  // namespace celm::backend
