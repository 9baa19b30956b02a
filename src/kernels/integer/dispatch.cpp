#include <vector>

#include <celm/backend/isa.hpp>
#include <celm/core/parallel.hpp>

#include "kernels/integer/dispatch.hpp"

namespace celm::backend::integer {

static_assert(tile_size == backend::tile_size);

const Kernels* active_kernels() {
  switch (active_isa()) {
#ifdef CELM_X86_KERNELS
    case Isa::amx:
      return &amx_kernels;
    case Isa::avx512_vnni:
      return &avx512_vnni_kernels;
    case Isa::avx_vnni:
      return &avx_vnni_kernels;
    case Isa::avx2:
      return &avx2_kernels;
#endif
    default:
      return nullptr;
  }
}

void add_strips(const Kernels& kernels, const Panels& vectors, Size lines, SymmetricMatrix<float>& matrix) {
  constexpr Index strip_tiles = 12;  // enough to pay for repacking the rows
  const auto range = [&](Index first_tile, Index end) {
    const Index first = first_tile * tile_size;
    return Panels{vectors.words + first * lines, vectors.steps + first, round_up(end, 2 * panel_width) - first};
  };
  std::vector<Strip> strips;
  for (Index i = 0; i < matrix.tile_rows(); ++i) {
    for (Index j = 0; j < matrix.tiles_in_row(i); j += strip_tiles) {
      const Index end = std::min(matrix.order(), std::min(j + strip_tiles, i + 1) * tile_size);
      strips.push_back({.rows = range(i, std::min(matrix.rows(), (i + 1) * tile_size)),
                        .cols = range(j, end),
                        .lines = lines,
                        .diagonal = (i - j) * tile_size,
                        .sums = matrix.tile(i, j).data,
                        .scratch = nullptr});
    }
  }
  // The largest go first, so that the threads finish together.
  std::ranges::stable_sort(strips, std::greater{}, [](const Strip& s) { return s.rows.count * s.cols.count; });
  parallel_for(std::ssize(strips), [&](Index s) {
    auto scratch = Tensor<std::int32_t>::uninitialized({scratch_words});
    strips[s].scratch = scratch.data();
    kernels.add_gram(strips[s]);
  });
}

}  // namespace celm::backend::integer
