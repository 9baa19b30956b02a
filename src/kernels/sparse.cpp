#include <celm/backend/sparse.hpp>

namespace celm::backend {
namespace {

/// The entries of a row that are not zero. `scratch` has room for the row.
template <Scalar T>
std::vector<std::pair<std::uint32_t, T>> nonzero_entries(std::span<const T> row,
                                                         std::span<std::pair<std::uint32_t, T>> scratch) {
  std::size_t next = 0;
  for (std::uint32_t col = 0; col < row.size(); ++col) {  // writing them all leaves no branch to mispredict
    scratch[next] = {col, row[col]};
    next += row[col] != 0 ? 1 : 0;
  }
  return {scratch.begin(), scratch.begin() + next};
}

}  // namespace

template <Scalar T>
SparseBlock<T>::SparseBlock(Index count, Index width, const std::function<Tensor<T>(Index)>& read) : rows(count) {
  if (count > max_rows) throw Error("a sparse block holds at most ", max_rows, " rows, not ", count);
  std::vector<std::pair<std::uint32_t, T>> scratch(width);
  std::vector<std::vector<std::pair<std::uint32_t, T>>> by_rows;
  std::vector<Index> next(width);  // first each column's count, then where its next entry goes
  while (std::ssize(by_rows) < count) {
    const Tensor<T> some = read(std::ssize(by_rows));
    for (Index i = 0; i < some.rows(); ++i) {
      for (const auto& entry : by_rows.emplace_back(nonzero_entries<T>(some.view().row(i), scratch)))
        ++next[entry.first];
    }
  }
  Index total = 0;
  for (Index col = 0; col < width; ++col) {
    if (next[col] > 0) columns.push_back({static_cast<std::uint32_t>(col), static_cast<std::uint32_t>(next[col])});
    total += std::exchange(next[col], total);
  }
  places = Tensor<std::uint16_t>::uninitialized({total});
  values = Tensor<T>::uninitialized({total});
  for (Index row = 0; row < count; ++row) {
    for (const auto& [col, value] : by_rows[row]) {
      places[next[col]] = static_cast<std::uint16_t>(row);
      values[next[col]++] = value;
    }
  }
}

template struct SparseBlock<float>;
template struct SparseBlock<double>;

}  // namespace celm::backend
