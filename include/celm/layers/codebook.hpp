#pragma once

#include <celm/layers/channels.hpp>
#include <celm/solvers/affine.hpp>
#include <celm/solvers/coding.hpp>

namespace celm {

/// Codes each pixel's channels, a descriptor, with a learned dictionary, and pools the codes in a spatial pyramid
/// of 1x1, 2x2, 4x4 ... cells. Words are counted, and weighted by level as in Lazebnik et al. (2006). Of other
/// codes a cell keeps the largest magnitude. The output is cells x atoms.
struct Codebook {
  static constexpr std::string_view name = "codebook";
  Index atoms = 512;
  Coding coding = Coding::llc;
  Index levels = 3;
  Index neighbours = 0;
  double penalty = 0.15;
  bool rounded = false;
  Weights dictionary{};

  /// Those options that a model passes on.
  void list_options(Fields& list) {
    list.option("atoms", atoms, {1, 16384}, "in the dictionary");
    list.option("coding", coding, "of each descriptor");
    list.option("levels", levels, {1, 6}, "of the pyramid");
    list.option("neighbours", neighbours, {0, 1024},
                "nearest atoms that a code may use; 0 is 5 for llc and 16 for sparse");
    list.option("penalty", penalty, {0, 1e6}, "on the sum of a sparse code's magnitudes");
  }

  void fields(Fields& list) {
    list_options(list);
    list_rounded_option(list, rounded);
    list.state("dictionary", dictionary);
  }

  Shape output_shape(const Shape& input) const {
    require_image(input, name);
    return {cells_before(levels), atoms};
  }

  /// By k-means. A dictionary for sparse codes is then refined, by least squares on the codes.
  void fit(const Dataset& input, const Context& context);

  template <Scalar T>
  void apply(Batch<const T> in, Batch<T> out) const {
    dictionary.expect({atoms, in.shape.channels()});
    std::ranges::fill(out.values(), 0);
    const Index pixels = in.shape.height() * in.shape.width();
    for_each_code(pixels_of(in), [&](Index row, const auto& terms) {
      const auto [y, x] = std::div(row % pixels, in.shape.width());
      for (Index level = 0; level < levels; ++level) {
        const auto cell = [level](Index pixel, Index side) { return ((2 * pixel + 1) << level) / (2 * side); };
        T* const pooled =
            &out.sample(row / pixels)[atoms * (cells_before(level) + (cell(y, in.shape.height()) << level) +
                                               cell(x, in.shape.width()))];
        const T count = 1 / static_cast<T>(pixels << (levels - std::max<Index>(level, 1)));
        for (const auto& [atom, weight] : terms)
          pooled[atom] = coding == Coding::words ? pooled[atom] + count : std::max(pooled[atom], std::abs(weight));
      }
    });
  }

 private:
  static Index cells_before(Index level) { return ((Index{1} << 2 * level) - 1) / 3; }

  /// Calls use(row, its code's terms).
  template <Scalar T, class Use>
  void for_each_code(MatrixView<const T> descriptors, const Use& use) const {
    constexpr Index band = 96;
    const Index usual = coding == Coding::sparse ? 16 : 5;
    Coder<T> coder{dictionary, coding, neighbours > 0 ? neighbours : usual, penalty};
    auto products = Tensor<T>::uninitialized({band, atoms});
    for (Index first = 0; first < descriptors.rows; first += band) {
      const MatrixView<const T> some = descriptors.row_range(first, band);
      backend::run<T>({.weights = dictionary, .is_rounded = rounded}, some,
                      products.view().row_range(0, some.rows));
      for (Index i = 0; i < some.rows; ++i) use(first + i, coder(some.row(i), products.view().row(i)));
    }
  }

  Tensor<float> refined(const Tensor<float>& descriptors) const;
};

extern template Layer::Layer(Codebook);

}  // namespace celm
