#include <celm/filters/two_d_pca.hpp>

namespace celm {

Tensor<double> TwoDPcaFilters::make(const Dataset& images, const Context& context) const {
  const Shape shape{count, size, size, images.shape().channels()};
  require_directions(name, shape);
  const Index width = size * images.shape().channels();
  Tensor<double> samples = sample_patches<double>(images.samples, size, patches, context);
  remove_row_means(samples);
  Tensor<double> columns(patches * width, size);
  for (Index p = 0; p < patches; ++p)
    copy_transposed(MatrixView<const double>{&samples(p, 0), size, width},
                    columns.view().row_range(p * width, width));
  const auto down = backend::eigensystem(backend::gram_of_columns(columns));
  const auto across =
      backend::eigensystem(backend::gram_of_columns(std::move(samples).reshaped({patches * size, width})));

  std::vector<Index> pairs = first_indices(size * width);
  std::ranges::stable_sort(pairs, std::greater{},
                           [&](Index pair) { return down.values[pair / width] * across.values[pair % width]; });
  Tensor<double> filters{shape};
  for (Index f = 0; f < count; ++f) {
    backend::multiply<double>(backend::transposed(down.vectors.view().row_range(pairs[f] / width, 1)),
                              across.vectors.view().row_range(pairs[f] % width, 1), {&filters(f, 0), size, width});
  }
  return filters;
}

}  // namespace celm
