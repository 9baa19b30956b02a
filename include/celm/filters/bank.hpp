#pragma once

#include <algorithm>
#include <concepts>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include <celm/core/context.hpp>
#include <celm/core/fields.hpp>
#include <celm/data/dataset.hpp>

namespace celm {

/// Filters with a bias for each, or with none.
struct FilterSet {
  Tensor<double> weights;
  Tensor<double> bias{};

  FilterSet(Tensor<double> filters, Tensor<double> biases = {})
      : weights(std::move(filters)), bias(std::move(biases)) {}
};

/// `count` filters of `size` x `size`. `make` returns them as count x size x size x channels, for the images that
/// the convolution will meet: a tensor, or a `FilterSet`.
template <class Bank>
concept FilterBankType =
    Recordable<Bank> && requires(const Bank bank, const Dataset& images, const Context& context) {
      { bank.count } -> std::convertible_to<Index>;
      { bank.size } -> std::convertible_to<Index>;
      { bank.make(images, context) } -> std::convertible_to<FilterSet>;
    };

/// The two options that every bank has.
inline void list_filter_options(Fields& list, Index& count, Index& size) {
  list.option("count", count, {1, 65536}, "number of filters");
  list.option("size", size, {1, 128}, "side of each filter");
}

/// Any filter bank, as a value.
class FilterBank {
 public:
  static constexpr std::string_view kind = "filter bank";

  template <FilterBankType Bank>
  FilterBank(const Bank& bank);

  /// Lets files name this type.
  template <FilterBankType Bank>
  static void enrol(Registry& registry) {
    registry.add<FilterBank>(Bank::name, from_record<Bank>);
  }

  Index count() const { return count_; }
  Index size() const { return size_; }
  const Record& record() const { return record_; }

  FilterSet make(const Dataset& images, const Context& context) const {
    FilterSet filters = make_(images, context);
    const Shape expected{count_, size_, size_, images.shape().channels()};
    if (filters.weights.shape() != expected)
      throw Error(record_.type, " made filters of ", filters.weights.shape(), " where ", expected, " are needed");
    if (filters.bias.size() != 0 && filters.bias.size() != count_)
      throw Error(record_.type, " made ", filters.bias.size(), " biases for ", count_, " filters");
    return filters;
  }

 private:
  Record record_;
  Index count_;
  Index size_;
  std::function<FilterSet(const Dataset&, const Context&)> make_;
};

// Not inline, so that the built-in banks can be compiled once, in the library.
template <FilterBankType Bank>
FilterBank::FilterBank(const Bank& bank)
    : record_(to_record(bank)),
      count_(bank.count),
      size_(bank.size),
      make_([bank](const Dataset& images, const Context& context) { return bank.make(images, context); }) {}

/// A union of banks, written `a + b`. Smaller filters sit in the middle of the largest size, with zeros around
/// them.
struct Filters {
  std::vector<FilterBank> banks;

  Filters() = default;
  template <class Bank>
    requires(!std::same_as<Bank, Filters> && std::convertible_to<Bank, FilterBank>)
  Filters(const Bank& bank) : banks{FilterBank{bank}} {}

  Index count() const {
    Index total = 0;
    for (const FilterBank& bank : banks) total += bank.count();
    return total;
  }

  Index size() const {
    if (banks.empty()) throw UsageError("a convolution needs at least one filter bank");
    return std::ranges::max(banks, {}, &FilterBank::size).size();
  }

  FilterSet make(const Dataset& images, const Context& context) const {
    const Index side = size();
    const Index channels = images.shape().channels();
    const Shape shape{count(), side, side, channels};
    context.spare_memory(4.0 * sizeof(double) * static_cast<double>(shape.size()),
                         concat("a filter bank of ", shape));
    Tensor<double> all{shape};
    Tensor<double> biases;
    Index next = 0;
    for (Index b = 0; b < std::ssize(banks); ++b) {
      const auto [some, bias] = banks[b].make(images, context.part(b));
      if (bias.size() > biases.size()) biases = Tensor<double>{Shape{count()}};
      if (bias.size() > 0) std::ranges::copy(bias.values(), &biases[next]);
      const Index own = banks[b].size();
      const Index margin = (side - own) / 2;
      for (Index f = 0; f < some.rows(); ++f) {
        copy(
            MatrixView<const double>{&some(f, 0), own, own * channels},
            MatrixView<double>{&all(next++, margin * (side + 1) * channels), own, own * channels, side * channels});
      }
    }
    return {std::move(all), std::move(biases)};
  }
};

inline Filters operator+(Filters left, const Filters& right) {
  left.banks.append_range(right.banks);
  return left;
}

}  // namespace celm
