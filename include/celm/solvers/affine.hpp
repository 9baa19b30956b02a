#pragma once

#include <string_view>

#include <celm/backend/operations.hpp>
#include <celm/core/fields.hpp>

namespace celm {

/// See `backend::Dense::is_rounded`.
inline void list_rounded_option(Fields& list, bool& rounded) {
  list.option("rounded", rounded, "multiply in 8 bits where that is faster");
}

/// g(Wx + b) with given weights, of outputs x inputs. It is what a solver returns, and a layer like any other.
struct Affine {
  static constexpr std::string_view name = "affine";

  Weights weights{};
  Weights bias{};  ///< may be empty
  Activation activation = Activation::identity;
  bool rounded = false;

  void fields(Fields& list) {
    list.option("activation", activation, "applied to each output");
    list_rounded_option(list, rounded);
    list.state("weights", weights);
    list.state("bias", bias);
  }

  Shape output_shape(const Shape& /*input*/) const { return {weights.shape()[0]}; }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    backend::run<T>({weights, bias, activation, rounded}, in.matrix(), out.matrix());
  }
};

}  // namespace celm
