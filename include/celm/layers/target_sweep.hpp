#pragma once

#include <celm/filters/patches.hpp>
#include <celm/layers/activate.hpp>
#include <celm/layers/convolution.hpp>
#include <celm/layers/pooling.hpp>
#include <celm/layers/sequential.hpp>
#include <celm/solvers/ridge.hpp>

namespace celm::detail {

/// Solves (A + floor times its mean diagonal) X = B, for a symmetric A.
inline Tensor<double> solve_with_floor(const Tensor<double>& matrix, double floor, Tensor<double> sides) {
  RidgeSystem<double> system{backend::SymmetricMatrix<double>{matrix.rows()}, {}};
  for (Index i = 0; i < matrix.rows(); ++i) system.matrix.set_row(i, matrix.view().row(i));
  if (!system.factorise(floor * system.matrix.mean_diagonal() + 1e-30, {}, ""))
    throw Error("target propagation met values that are not finite");
  return system.solve(std::move(sides));
}

/// The directions in which one sweep of `TargetPropagation` moves the filters.
class TargetSweep {
 public:
  TargetSweep(const Sequential& net, const Dataset& data, const Affine& head, const Context& context)
      : net_(net), stages_(net.layers.size()) {
    using backend::product, backend::transposed;
    Sequential before;
    for (std::size_t k = 0; k < stages_.size(); before.layers.push_back(net.layers[k++])) {
      require_reversible(net.layers[k]);
      if (const auto* convolution = net.layers[k].as<Convolution>())
        stages_[k] = Stage{*convolution, before.output_for(data).samples, context};
    }
    const Tensor<double>& beta = head.weights.as<double>();
    const auto to_features = solve_with_floor(product<double>(beta, transposed(beta)), 0.1, beta).cast<float>();
    const Source targets = Problem::of(data).targets;

    constexpr Index parts = 16;  // separate sums, for threads to share
    std::vector<std::vector<Tensor<float>>> sums(parts, std::vector<Tensor<float>>(stages_.size()));
    parallel_for(parts, [&](Index part) {
      std::vector<Index> rows;
      for (Index row = part; row < data.size(); row += parts) {
        if (data.weight(row) > 0) rows.push_back(row);
        if (rows.size() < 16 && row + parts < data.size()) continue;
        std::vector<Tensor<float>> maps{data.samples.gather(rows)};
        for (const Layer& layer : net.layers) maps.push_back(layer.applied<float>(maps.back().batch()));
        Tensor<float> errors = targets.gather(rows);
        map(errors) -= map(Source::borrow(maps.back().batch()).through(head).gather());
        carry_back(product<float>(errors, to_features).reshaped(maps.back().shape()), maps, sums[part]);
        rows.clear();
      }
    });
    for (std::size_t k = 0; k < stages_.size(); ++k) {
      for (const auto& part : sums) {
        if (part[k].size() > 0) map(stages_[k]->wishes) += map(part[k]).cast<double>();
      }
    }
  }

  Sequential moved(double step, const Context& context) const {
    Sequential result = net_;
    for (std::size_t k = 0; k < stages_.size(); ++k) {
      if (stages_[k]) result.layers[k] = stages_[k]->moved(step, context);
    }
    return result;
  }

 private:
  struct Stage {
    Convolution layer;
    Tensor<float> mean;  // of the patches P
    Tensor<double> covariance;
    Tensor<float> decoder;
    Tensor<double> wishes;  // P^T times the wishes of the outputs

    Stage(Convolution convolution, const Source& input, const Context& context) : layer(std::move(convolution)) {
      using backend::product, backend::transposed;
      Tensor<float> patches = sample_patches<float>(input, layer.filters.size(), 8000, context);
      mean = remove_column_means(patches);
      covariance = product<float>(transposed(patches), patches).cast<double>();
      const Tensor<double> cross = product<double>(layer.weights.as<double>(), covariance);
      decoder =
          solve_with_floor(product<double>(cross, transposed(layer.weights.as<double>())), 1, cross).cast<float>();
      wishes = Tensor<double>(covariance.rows(), decoder.rows());
    }

    double spread_of(const Tensor<double>& filters) const {
      return std::sqrt((map(backend::product<double>(filters, covariance)) * map(filters)).sum());
    }

    /// Each output keeps its mean.
    Convolution moved(double step, const Context& context) const {
      auto change = Tensor<double>::from_transposed(solve_with_floor(covariance, 0.1, wishes).view());
      Tensor<double> weights = layer.weights.as<double>();
      if (const double spread = spread_of(change); spread > 0) map(change) *= step * spread_of(weights) / spread;
      map(weights) += map(change);
      Tensor<double> bias = layer.bias.empty() ? Tensor<double>{Shape{weights.rows()}} : layer.bias.as<double>();
      backend::multiply<double>(change, backend::transposed(mean.cast<double>()), bias.view(),
                                backend::Store::subtract);
      Convolution result = layer;
      result.weights = context.keep_matrix(std::move(weights), layer.rounded);
      result.bias = context.keep(std::move(bias));
      return result;
    }
  };

  static void require_reversible(const Layer& layer) {
    const auto* convolution = layer.as<Convolution>();
    const auto* pool = layer.as<MeanPool>();
    if (convolution != nullptr && convolution->stride == 1 && convolution->padding == 0) return;
    if (pool != nullptr && pool->size == pool->stride && pool->padding == 0) return;
    if (layer.as<Activate>() != nullptr && layer.as<Activate>()->function == Activation::relu) return;
    throw UsageError("target-propagation cannot carry targets through this ", layer.record().type);
  }

  /// Calls visit(place among the outputs, the window on `maps` as a matrix) for each output pixel of each image.
  template <class Maps, class Visit>
  static void for_each_window(Maps maps, const Shape& outputs, const backend::Window& window, const Visit& visit) {
    const Shape& image = maps.shape;
    const Index pixels = outputs.height() * outputs.width();
    for (Index place = 0; place < maps.size * pixels; ++place) {
      const auto [y, x] = std::div(place % pixels, outputs.width());
      auto* const corner = &maps.sample(place / pixels)[window.stride * (y * image.width() + x) * image.channels()];
      visit(place, MatrixView<std::remove_pointer_t<decltype(maps.data)>>{
                       corner, window.size, window.size * image.channels(), image.item_size()});
    }
  }

  void carry_back(Tensor<float> wish, const std::vector<Tensor<float>>& maps,
                  std::vector<Tensor<float>>& sums) const {
    for (Index k = std::ssize(stages_) - 1; k >= 0; --k) {
      if (net_.layers[k].as<Activate>() != nullptr) {
        map(wish) *= (map(maps[k]) > 0).cast<float>();
        continue;
      }
      const Shape outputs = wish.shape().item();
      const MatrixView<const float> pixels{wish.data(), wish.size() / outputs.channels(), outputs.channels()};
      const backend::Window window =
          stages_[k] ? stages_[k]->layer.window() : net_.layers[k].as<MeanPool>()->operation().window;
      Tensor<float> patches(pixels.rows, window.size * window.size * maps[k].shape()[3]);
      const auto patch = [&](Index place) {
        return MatrixView<float>{&patches(place, 0), window.size, patches.cols() / window.size};
      };
      if (stages_[k]) {
        for_each_window(maps[k].batch(), outputs, window,
                        [&](Index place, MatrixView<const float> part) { copy(part, patch(place)); });
        map(patches).rowwise() -= map(stages_[k]->mean.values());
        if (sums[k].size() == 0) sums[k] = Tensor<float>(patches.cols(), pixels.cols);
        backend::multiply<float>(backend::transposed(patches), pixels, sums[k].view(), backend::Store::add);
        if (k == 0) return;
        backend::multiply<float>(pixels, stages_[k]->decoder, patches.view());
      } else {
        for (Index first = 0; first < patches.cols(); first += pixels.cols)
          copy(pixels, patches.view().col_range(first, pixels.cols));
      }
      wish = Tensor<float>{maps[k].shape()};
      for_each_window(wish.batch(), outputs, window,
                      [&](Index place, MatrixView<float> part) { map(part) += map(patch(place)); });
    }
  }

  Sequential net_;
  std::vector<std::optional<Stage>> stages_;  // of each layer that is a convolution
};

/// Sweeps while that lowers the held-out loss.
inline Sequential propagate_targets(Sequential net, const Dataset& data, Index sweeps, double step,
                                    const Context& context) {
  const auto fit_head = [&](const Sequential& layers) {
    return fit_ridge(Problem::of(layers.output_for(data)), {}, context.quiet());
  };
  RidgeFit fit = fit_head(net);
  std::optional<TargetSweep> sweep;
  for (Index done = 0; done < sweeps && fit.validation; ++done) {
    if (!sweep) sweep.emplace(net, data, fit.head, context.part(done));
    Sequential moved = sweep->moved(step, context);
    RidgeFit next = fit_head(moved);
    if (next.validation && next.validation->loss < fit.validation->loss) {
      net = std::move(moved);
      fit = std::move(next);
      sweep.reset();
    } else {
      step /= 2;
    }
  }
  return net;
}

}  // namespace celm::detail
