#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include <celm/core/memory.hpp>
#include <celm/core/names.hpp>
#include <celm/core/quantised.hpp>
#include <celm/core/random.hpp>
#include <celm/core/weights.hpp>

namespace celm {

/// The arithmetic of a solver. `int8` is only a way to train: the weights that it gives are plain floats.
enum class Precision { automatic, int8, float32, float64 };
constexpr auto names_of(Precision) {
  return std::to_array<std::string_view>({"auto", "int8", "float32", "float64"});
}

/// Told, on the thread that called `fit`, how much of the present stage is done (0 to 1). May throw to cancel.
using Progress = std::function<void(std::string_view stage, double done)>;

/// What layers, filter banks and solvers are told about the fit that they are part of.
struct Context {
  std::uint64_t seed = 0;
  Precision precision = Precision::automatic;
  Index memory = 0;  ///< bytes for working arrays; 0 means what is free
  Progress progress{};
  std::function<void(const std::string&)> note{};                ///< takes remarks for the fit report
  std::shared_ptr<double> claimed = std::make_shared<double>();  ///< bytes of `memory` that caches hold
  std::uint64_t split_seed = seed;  ///< the same in all parts, so that layers know which rows the solver holds out
  Index max_model_bytes = 0;        ///< for named models that can shrink to fit; 0 for no limit
  bool quantises = false;           ///< layers that multiply in 8 bits keep their weights so too

  Random random() const { return Random{seed}; }

  /// The context of part number `index`, with its own random stream.
  Context part(Index index) const {
    Context result = *this;
    result.seed = Random::derive(seed, static_cast<std::uint64_t>(index));
    return result;
  }

  /// Whether a named model may have its layers multiply in 8 bits.
  bool allows_rounding() const { return precision == Precision::automatic || precision == Precision::int8; }

  /// Fitted values as the model keeps them: in double only if the whole model is.
  template <Scalar T>
  Weights keep(Tensor<T> values) const {
    if (std::same_as<T, float> || precision == Precision::float64) return values;
    return values.template cast<float>();
  }

  /// The same for the matrix of a layer with the option `rounded`.
  Weights keep_matrix(Tensor<double> values, bool is_rounded) const {
    return quantises && is_rounded ? Weights{quantised(values.cast<float>())} : keep(std::move(values));
  }

  template <class... Parts>
  void remark(const Parts&... parts) const {
    if (note) note(concat(parts...));
  }

  void report(std::string_view stage, Index done, Index total) const {
    if (progress) progress(stage, static_cast<double>(done) / static_cast<double>(total));
  }

  /// Counts the bytes against the allowance for as long as the result lives.
  std::shared_ptr<void> claim_memory(double bytes) const {
    *claimed += bytes;
    return {nullptr, [total = claimed, bytes](void* /*nothing*/) { *total -= bytes; }};
  }

  /// For a trial fit inside this one, whose remarks are of no interest.
  Context quiet() const {
    Context result = *this;
    result.note = {};
    return result;
  }

  /// What is left of the memory allowance after `needed` bytes; throws if they do not fit.
  double spare_memory(double needed, std::string_view job) const {
    if (memory > 0) release_free_memory();  // or the last stage's scratch would count against the allowance
    const double allowed =
        memory > 0 ? static_cast<double>(memory) - *claimed : static_cast<double>(available_memory());
    if (needed > allowed) {
      throw Error(job, " needs ", format_bytes(needed), " of memory, and ", format_bytes(allowed),
                  " is available: use fewer features or samples, or allow more memory");
    }
    return allowed - needed;
  }
};

}  // namespace celm
