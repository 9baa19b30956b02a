#pragma once

#include <cstdint>
#include <memory>
#include <variant>

#include <celm/core/context.hpp>
#include <celm/data/source.hpp>

namespace celm {

/// A copy of some samples, in the narrowest type that gives every value back exactly.
class PackedSamples {
 public:
  using Values = std::variant<Tensor<std::uint8_t>, Tensor<std::uint16_t>, Tensor<float>, Tensor<double>>;

  explicit PackedSamples(Values values) : values_(std::make_shared<const Values>(std::move(values))) {}

  static PackedSamples of(const Source& samples, const Context& context);

  const Values& values() const { return *values_; }
  Source source() const {
    return std::visit([&](const auto& tensor) { return Source::borrow(tensor.batch(), values_); }, *values_);
  }

 private:
  std::shared_ptr<const Values> values_;
};

}  // namespace celm
