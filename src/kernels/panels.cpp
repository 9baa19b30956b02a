#include <cmath>

#include <celm/core/eigen.hpp>

#include "kernels/integer/interface.hpp"
#include "kernels/panels.hpp"

namespace celm::backend {

template <Scalar T>
Panels<T>::Panels(const Weights& weights) {
  const MatrixView<const T> rows = weights.as<T>();
  values = Tensor<T>(2 * divide_up(rows.rows, 2 * width), rows.cols * width);
  for (Index first = 0; first < rows.rows; first += width) {
    copy_transposed(rows.row_range(first, width),
                    MatrixView<T>{values.data() + first * rows.cols, rows.cols, width});
  }
}

template struct Panels<float>;
template struct Panels<double>;

RoundedPanels::RoundedPanels(const Weights& weights) {
  using integer::panel_width;
  const MatrixView<const float> rows = weights.as<float>();
  const Index count = round_up(rows.rows, 2 * panel_width);
  words = Tensor<std::int32_t>(count / panel_width, round_up(rows.cols, 64) / 4 * panel_width);
  steps = totals = rounded_totals = Tensor<float>{Shape{count}};
  for (Index i = 0; i < rows.rows; ++i) {
    steps[i] = std::max(map(rows.row(i)).abs().maxCoeff() / 63, 1e-30F);
    totals[i] = map(rows.row(i)).sum();
    const float scale = 1 / steps[i];
    auto* const bytes = reinterpret_cast<std::int8_t*>(&words(i / panel_width, i % panel_width));
    int total = 0;
    for (Index k = 0; k < rows.cols; ++k) {
      const int rounded = static_cast<int>(rows(i, k) * scale + 64.5F) - 64;
      bytes[k / 4 * 4 * panel_width + k % 4] = static_cast<std::int8_t>(rounded);
      total += rounded;
    }
    rounded_totals[i] = static_cast<float>(total);
  }
}

}  // namespace celm::backend
