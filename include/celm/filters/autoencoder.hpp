#pragma once

#include <celm/filters/bank.hpp>
#include <celm/filters/patches.hpp>

namespace celm {

/// The rows of the decoder of an ELM autoencoder of patches, scaled to length 1. Each patch loses its own mean, and
/// together they are scaled to a mean square of 1.
struct AutoencoderFilters {
  static constexpr std::string_view name = "autoencoder";

  Index count = 16;
  Index size = 5;
  Index patches = 20'000;
  double lambda = 1;
  bool biased = false;

  void fields(Fields& list) {
    list_filter_options(list, count, size);
    list_patches_option(list, patches);
    list.option("lambda", lambda, {0, 1e12}, "ridge penalty of the decoder");
    list.option("biased", biased, "decode a constant 1 too, whose weights are the biases (Khellal et al. 2018)");
  }

  FilterSet make(const Dataset& images, const Context& context) const;
};

extern template FilterBank::FilterBank(const AutoencoderFilters&);

}  // namespace celm
