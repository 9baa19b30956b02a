#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <tuple>
#include <typeindex>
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

  /// `Layout{*this}`, made on first use and kept: the arrangement in which some kernel reads the values.
  template <class Layout>
  const Layout& layout() const {
    const std::scoped_lock lock{shared().layouts_mutex};
    std::shared_ptr<const void>& made = shared_->layouts[typeid(Layout)];
    if (!made) made = std::make_shared<const Layout>(*this);
    return *static_cast<const Layout*>(made.get());
  }

 private:
  struct Shared {
    Shape shape;
    bool is_double = false;
    std::tuple<Tensor<float>, Tensor<double>> tensors;
    std::once_flag converted;
    std::map<std::type_index, std::shared_ptr<const void>> layouts;
    std::mutex layouts_mutex;
  };

  Shared& shared() const {
    if (empty()) throw Error("a layer has no weights: fit it before use");
    return *shared_;
  }

  std::shared_ptr<Shared> shared_;
};

}  // namespace celm
