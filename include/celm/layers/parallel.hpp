#pragma once

#include <algorithm>
#include <initializer_list>
#include <vector>

#include <celm/layers/layer.hpp>

namespace celm {

/// Branches that all read the same input. Maps of one height and width are joined as channels; any other outputs
/// are flattened and laid end to end.
struct Parallel {
  static constexpr std::string_view name = "parallel";

  std::vector<Layer> branches;

  Parallel() = default;
  Parallel(std::initializer_list<Layer> list) : branches(list) {}

  void fields(Fields& list) { list.parts("branches", branches); }

  Shape output_shape(const Shape& input) const {
    if (branches.empty()) throw UsageError("parallel needs at least one branch");
    const Shape first = branches.front().output_shape(input);
    Index values = 0;
    bool are_maps = true;
    for (const Layer& branch : branches) {
      const Shape shape = branch.output_shape(input);
      values += shape.size();
      are_maps =
          are_maps && shape.rank() == 3 && shape.height() == first.height() && shape.width() == first.width();
    }
    return are_maps ? Shape{first.height(), first.width(), values / (first.height() * first.width())}
                    : Shape{values};
  }

  void fit(const Dataset& input, const Context& context) {
    for (Index b = 0; b < std::ssize(branches); ++b) branches[b].fit(input, context.part(b));
  }

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    const Index pixels = out.shape.rank() == 3 ? out.shape.height() * out.shape.width() : 1;
    const MatrixView<T> joined{out.data, out.size * pixels, out.shape.size() / pixels};
    Index first = 0;
    for (const Layer& branch : branches) {
      const Tensor<T> part = branch.applied(in);
      const Index channels = part.cols() / pixels;
      copy(MatrixView<const T>{part.data(), joined.rows, channels}, joined.col_range(first, channels));
      first += channels;
    }
  }
};

extern template Layer::Layer(Parallel);

}  // namespace celm
