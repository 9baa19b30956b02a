#pragma once

#include <cmath>
#include <limits>
#include <string>

#include <gmock/gmock.h>

#include <celm/backend/isa.hpp>
#include <celm/core/error.hpp>
#include <celm/core/random.hpp>
#include <celm/core/tensor.hpp>

namespace celm::test {

using Scalars = testing::Types<float, double>;

/// What a sum of some hundreds of terms may lose, relative to the largest result.
template <Scalar T>
constexpr double tolerance = 100 * std::numeric_limits<T>::epsilon();

template <Scalar T = double>
Tensor<T> normal(const Shape& shape, Random& random) {
  Tensor<T> values{shape};
  for (T& value : values.values()) value = static_cast<T>(random.normal());
  return values;
}

/// From `low` to `high`, both included.
inline Index between(Index low, Index high, Random& random) { return low + random.below(high - low + 1); }

template <class T>
Tensor<T> tensor(const Shape& shape, std::initializer_list<T> values) {
  return Tensor<T>::from(MatrixView<const T>{values.begin(), 1, std::ssize(values)}).reshaped(shape);
}

/// The largest difference, relative to the largest expected value. Infinite if sizes differ or a value is NaN.
template <class A, class B>
double error(const Tensor<A>& actual, const Tensor<B>& expected) {
  if (actual.size() != expected.size()) return std::numeric_limits<double>::infinity();
  double difference = 0;
  double scale = std::numeric_limits<double>::min();
  for (Index i = 0; i < actual.size(); ++i) {
    const double gap = std::abs(static_cast<double>(actual[i]) - static_cast<double>(expected[i]));
    if (std::isnan(gap)) return std::numeric_limits<double>::infinity();
    difference = std::max(difference, gap);
    scale = std::max(scale, std::abs(static_cast<double>(expected[i])));
  }
  return difference / scale;
}

/// The message of the `Kind` of error that the call throws, or "no error".
template <class Kind = Error, class Call>
std::string failure(const Call& call) {
  try {
    call();
  } catch (const Kind& thrown) {
    return thrown.what();
  }
  return "no error";
}

/// Matches text that holds all the parts.
template <class... Parts>
auto says(const Parts&... parts) {
  return testing::AllOf(testing::HasSubstr(std::string{parts})...);
}

/// Runs the check once on each instruction set that this CPU has.
template <class Check>
void on_each_isa(const Check& check) {
  const backend::Isa before = backend::active_isa();
  for (const backend::Isa isa : backend::supported_isas()) {
    SCOPED_TRACE(name_of(isa));
    backend::limit_isa(isa);
    check();
  }
  backend::limit_isa(before);
}

}  // namespace celm::test
