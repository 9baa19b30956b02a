#include <celm/backend/isa.hpp>
#include <celm/backend/rounded_block.hpp>
#include <celm/core/parallel.hpp>

#include "kernels/integer/dispatch.hpp"
#include "kernels/vector/dispatch.hpp"

namespace celm::backend {
namespace {

using integer::panel_width;

/// The vector's first word; the next ones follow at intervals of `panel_width`.
template <class Word>
Word* first_word(MatrixView<Word> panels, Index vector) {
  return &panels(vector / panel_width, vector % panel_width);
}

}  // namespace

RoundedBlock::RoundedBlock(Index count, Index depth)
    : count_(count),
      depth_(depth),
      panels_(round_up(count, 2 * panel_width) / panel_width, round_up(depth, 64) / 4 * panel_width),
      steps_(Shape{round_up(count, 2 * panel_width)}) {
  if (depth > max_depth) throw Error("a rounded block holds at most ", max_depth, " values a vector, not ", depth);
}

RoundedBlock RoundedBlock::of_columns(ConstView<float> values) {
  RoundedBlock block{values.cols, values.rows};
  parallel_ranges(values.cols, 256, [&](Index first, Index count) {
    rounding_kernels().round_columns(values.col_range(first, count),
                                     block.panels_.view().row_range(first / panel_width, count),
                                     &block.steps_[first]);
  });
  return block;
}

void RoundedBlock::set_rows(Index first, ConstView<float> values) {
  const auto round_row = rounding_kernels().round_row;
  for (Index i = 0; i < values.rows; ++i) {
    steps_[first + i] = round_row(values.row(i), first_word(panels_.view(), first + i));
  }
}

void RoundedBlock::get_rows(Index first, MatrixView<float> values) const {
  const auto restore_row = rounding_kernels().restore_row;
  for (Index i = 0; i < values.rows; ++i) {
    restore_row(first_word(panels_.view(), first + i), step(first + i), values.row(i));
  }
}

void RoundedBlock::add_gram_to(SymmetricMatrix<float>& matrix) const {
  if (matrix.rows() != count_)
    throw Error("a block of ", count_, " vectors meets a matrix of ", matrix.rows(), " rows");
  if (const integer::Kernels* kernels = integer::active_kernels()) {
    integer::add_strips(*kernels, {panels_.data(), steps_.data(), steps_.size()}, panels_.cols() / panel_width,
                        matrix);
    return;
  }
  auto restored = Tensor<float>::uninitialized({count_, depth_});
  parallel_ranges(count_, tile_size,
                  [&](Index first, Index count) { get_rows(first, restored.view().row_range(first, count)); });
  add_gram(matrix, restored);
}

double RoundedBlock::speedup() {
  if (active_isa() == Isa::amx) return 12;
  if (active_isa() == Isa::avx_vnni || active_isa() == Isa::avx512_vnni) return 3;
  return active_isa() == Isa::avx2 ? 1.45 : 1;
}

bool RoundedBlock::is_accelerated() { return integer::active_kernels() != nullptr; }

}  // namespace celm::backend
