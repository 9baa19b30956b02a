#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>
#include <tuple>
#include <utility>

#include <celm/core/error.hpp>
#include <celm/core/tensor.hpp>

namespace celm {

/// A layer's fitted values. They never change, so copies share them and any number of threads may read them.
/// They are held and saved in the type they were given in; the other type is made on first use.
class Weights {
 public:
  Weights() = default;

  template <Scalar T>
  Weights(Tensor<T> values) : shared_(std::make_shared<Shared>()) {
    shared_->shape = values.shape();
    shared_->is_double = std::same_as<T, double>;
    std::get<Tensor<T>>(shared_->tensors) = std::move(values);
  }

  bool empty() const { return !shared_; }
  const Shape& shape() const { return shared().shape; }
  bool is_double() const { return shared().is_double; }

  template <Scalar T>
  const Tensor<T>& as() const {
    using Other = std::conditional_t<std::same_as<T, float>, double, float>;
    auto& tensors = shared().tensors;
    if (is_double() == std::same_as<Other, double>) {
      std::call_once(shared_->converted,
                     [&] { std::get<Tensor<T>>(tensors) = std::get<Tensor<Other>>(tensors).template cast<T>(); });
    }
    return std::get<Tensor<T>>(tensors);
  }

  /// The same weights, after a check that they suit the data that they are about to meet.
  const Weights& expect(const Shape& expected) const {
    if (shape() != expected) throw Error("weights of ", shape(), " stand where ", expected, " are needed");
    return *this;
  }

  /// The rows that share a panel: one value of each fills a cache line.
  template <Scalar T>
  static constexpr Index panel_rows = 64 / sizeof(T);

  /// The layout that the kernels multiply by, made on first use: an even number of panels, one in each row of the
  /// result, each the transpose of `panel_rows` rows of the weights.
  template <Scalar T>
  MatrixView<const T> panels() const {
    auto& packed = std::get<Tensor<T>>(shared().panels);
    std::call_once(shared_->packed[std::same_as<T, double>], [&] {
      const MatrixView<const T> rows = as<T>();
      packed = Tensor<T>(2 * divide_up(rows.rows, 2 * panel_rows<T>), rows.cols * panel_rows<T>);
      for (Index first = 0; first < rows.rows; first += panel_rows<T>) {
        copy_transposed(rows.row_range(first, panel_rows<T>),
                        MatrixView<T>{packed.data() + first * rows.cols, rows.cols, panel_rows<T>});
      }
    });
    return packed;
  }

 private:
  struct Shared {
    Shape shape;
    bool is_double = false;
    std::tuple<Tensor<float>, Tensor<double>> tensors;
    std::tuple<Tensor<float>, Tensor<double>> panels;
    std::once_flag converted;
    std::array<std::once_flag, 2> packed;
  };

  Shared& shared() const {
    if (empty()) throw Error("a layer has no weights: fit it before use");
    return *shared_;
  }

  std::shared_ptr<Shared> shared_;
};

}  // namespace celm
