#pragma once

// The kernels as plain loops: their definition, and what the tests hold every instruction set to.

#include <algorithm>
#include <cmath>
#include <limits>

#include <celm/backend/operations.hpp>
#include <celm/backend/products.hpp>

namespace celm::backend::reference {

template <Scalar T>
T activate(Activation activation, T x) {
  switch (activation) {
    case Activation::relu:
      return std::max(x, T{0});
    case Activation::sigmoid:
      return 1 / (1 + std::exp(-x));
    case Activation::tanh:
      return std::tanh(x);
    case Activation::exp:
      return std::exp(std::clamp<T>(x, -36, 36));
    case Activation::sqrt:
      return std::copysign(std::sqrt(std::abs(x)), x);
    case Activation::sine:
      return std::sin(std::clamp<T>(x, -30'000, 30'000));
    case Activation::step:
      return x > 0 ? 1 : 0;
    case Activation::gaussian:
      return std::exp(-x * x);
    case Activation::wavelet:
      return std::cos(T{1.75} * x) * std::exp(-x * x / 2);
    case Activation::square:
      return x * x;
    case Activation::identity:
      break;
  }
  return x;
}

/// Makes each output value with reduce(channel, visit), where visit(f) calls f(tap, pixel) for those pixels of
/// the output's window that lie inside the image.
template <Scalar T, class Reduce>
Tensor<T> slide(const Window& window, Batch<const T> in, Index channels, const Reduce& reduce) {
  const Shape shape = window.output_shape(in.shape, channels, "reference");
  Tensor<T> out{shape.times(in.size)};
  for (Index i = 0; i < out.size(); ++i) {
    const Index place = i % shape.size() / channels;
    const T* image = in.sample(i / shape.size()).data();
    out[i] = reduce(i % channels, [&](const auto& f) {
      for (Index tap = 0; tap < window.size * window.size; ++tap) {
        const Index y = place / shape.width() * window.stride - window.padding + tap / window.size;
        const Index x = place % shape.width() * window.stride - window.padding + tap % window.size;
        if (y < 0 || x < 0 || y >= in.shape.height() || x >= in.shape.width()) continue;
        f(tap, image + (y * in.shape.width() + x) * in.shape.channels());
      }
    });
  }
  return out;
}

template <Scalar T>
Tensor<T> convolve(const Convolve& convolve, Batch<const T> in) {
  const MatrixView<const T> filters = convolve.filters.as<T>();
  const Index channels = in.shape.channels();
  return slide(convolve.window, in, filters.rows, [&](Index filter, const auto& visit) {
    T sum = convolve.bias.empty() ? 0 : convolve.bias.as<T>()[filter];
    visit([&](Index tap, const T* pixel) {
      for (Index c = 0; c < channels; ++c) sum += pixel[c] * filters(filter, tap * channels + c);
    });
    return sum;
  });
}

template <Scalar T>
Tensor<T> pool(const Pool& pool, Batch<const T> in) {
  return slide(pool.window, in, in.shape.channels(), [&](Index channel, const auto& visit) {
    T largest = std::numeric_limits<T>::lowest();
    T sum = 0;
    T squares = 0;
    visit([&](Index tap, const T* pixel) {
      const Index size = pool.window.size;
      const auto weight =
          static_cast<T>(pool.weights.empty() ? 1 : pool.weights[tap / size] * pool.weights[tap % size]);
      largest = std::max(largest, pixel[channel]);
      sum += weight * pixel[channel];
      squares += weight * pixel[channel] * pixel[channel];
    });
    if (pool.kind == Pool::Kind::max) return largest;
    if (pool.kind == Pool::Kind::sum) return sum;
    return std::sqrt(static_cast<T>(sqrt_pool_floor) + squares);
  });
}

template <Scalar T>
Tensor<T> rectify(const Rectify& rectify, Batch<const T> in) {
  const Index channels = in.shape.channels();
  return slide({}, in, rectify.sides * channels, [&](Index channel, const auto& visit) {
    T value = 0;
    visit([&](Index, const T* pixel) { value = channel < channels ? pixel[channel] : -pixel[channel - channels]; });
    return std::max(value - static_cast<T>(rectify.threshold), T{0});
  });
}

template <Scalar T>
Tensor<T> gradient(Batch<const T> in) {
  const Shape& shape = in.shape;
  Tensor<T> out{Shape{in.size, shape.height(), shape.width(), 3}};
  for (Index i = 0; i < in.size * shape.size(); ++i) {
    const Index pixel = i / shape.channels();
    const Index x = pixel % shape.width();
    const Index y = pixel / shape.width() % shape.height();
    const auto difference = [&](Index place, Index side, Index step) {
      return in.data[place + 1 < side ? i + step : i] - in.data[place > 0 ? i - step : i];
    };
    const T across = difference(x, shape.width(), shape.channels());
    const T down = difference(y, shape.height(), shape.item_size());
    const std::array parts{across, down, std::hypot(across, down)};
    if (parts[2] > out[3 * pixel + 2]) std::ranges::copy(parts, &out[3 * pixel]);
  }
  return out;
}

/// `maps` holds one image for each entry of its first axis.
template <Scalar T>
Tensor<T> run(const Fused& operations, Tensor<T> maps) {
  if (operations.convolve) maps = convolve<T>(*operations.convolve, maps.batch());
  for (T& value : maps.values()) value = activate(operations.activation, value);
  if (operations.rectify) maps = rectify<T>(*operations.rectify, maps.batch());
  return operations.pool ? pool<T>(*operations.pool, maps.batch()) : maps;
}

template <Scalar T>
Tensor<T> run(const Dense& dense, ConstView<T> in) {
  const MatrixView<const T> weights = dense.weights.as<T>();
  Tensor<T> out(in.rows, weights.rows);
  for (Index row = 0; row < in.rows; ++row) {
    for (Index node = 0; node < weights.rows; ++node) {
      T sum = dense.bias.empty() ? 0 : dense.bias.as<T>()[node];
      for (Index k = 0; k < in.cols; ++k) sum += in(row, k) * weights(node, k);
      out(row, node) = activate(dense.activation, sum);
    }
  }
  return out;
}

/// Summed in double.
template <Scalar T>
Tensor<double> product(FactorOf<T> a, FactorOf<T> b) {
  Tensor<double> c(a.rows(), b.cols());
  for (Index i = 0; i < a.rows(); ++i) {
    for (Index j = 0; j < b.cols(); ++j) {
      double sum = 0;
      for (Index k = 0; k < a.cols(); ++k) sum += static_cast<double>(a(i, k)) * b(k, j);
      c(i, j) = sum;
    }
  }
  return c;
}

}  // namespace celm::backend::reference
