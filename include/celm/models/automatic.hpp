#pragma once

// celm's own models. They adapt to the shape and number of the images, and to trials on the training data.

#include <algorithm>
#include <array>
#include <string_view>

#include <celm/models/architecture.hpp>
#include <celm/models/elm.hpp>

namespace celm {

/// A setting that the user gives, or that a trial on the training data decides.
enum class Choice { by_trial, yes, no };

constexpr auto names_of(Choice) { return std::to_array<std::string_view>({"auto", "true", "false"}); }

/// Whether an image and its mirror image are to count as the same.
using Flip = Choice;

namespace detail {

inline void list_common_options(Fields& list, Index& size, Flip& flip) {
  list.option("size", size, {24, 256}, "larger images shrink to the area of a square of this side");

  list.option("flip", flip, "treat an image and its mirror image alike; auto finds out by a trial");
}

inline void list_landmarks_option(Fields& list, Index& landmarks) {
  list.option("landmarks", landmarks, {1, 1e6}, "most landmarks, and so features");
}

inline void list_filters_option(Fields& list, Index& filters) {
  list.option("filters", filters, {0, 1024},
              "in the first stage, which the later ones follow; 0 goes by the channels");
}

inline void list_coarse_option(Fields& list, Choice& coarse) {
  list.option("coarse", coarse, "pool over larger cells; auto tries that on photographs");
}

}  // namespace detail

struct Fast {
  static constexpr std::string_view name = "fast";
  static constexpr std::string_view summary =
      "gradient directions and an RBF kernel, for shapes more than textures";

  Index size = 32;
  Index landmarks = 2048;
  Flip flip = Flip::no;

  void fields(Fields& list) {
    detail::list_common_options(list, size, flip);
    detail::list_landmarks_option(list, landmarks);
  }

  Layer assemble(const Dataset& data, const Context& context) const;
};

struct Auto {
  static constexpr std::string_view name = "auto";
  static constexpr std::string_view summary =
      "the default: fast, joined by two stages of k-means filters; kernel-elm for a table";

  Index size = 32;
  Index landmarks = 0;
  Index filters = 0;
  Flip flip = Flip::by_trial;
  Choice coarse = Choice::by_trial;
  Choice shifts = Choice::by_trial;

  void fields(Fields& list) {
    detail::list_common_options(list, size, flip);
    list.option("landmarks", landmarks, {0, 1e6},
                "most landmarks, and so features; 0 takes all of up to 8192 rows, or else 4096");
    detail::list_filters_option(list, filters);
    detail::list_coarse_option(list, coarse);
    list.option("shifts", shifts, "train on shifted copies too; auto tries that on photographs");
  }

  Layer assemble(const Dataset& data, const Context& context) const;
};

struct Best {
  static constexpr std::string_view name = "best";
  static constexpr std::string_view summary = "a wider auto, trained on warped copies too";

  Index size = 32;
  Index landmarks = 12288;
  Index filters = 0;
  Flip flip = Flip::by_trial;
  Index rows = 120'000;
  Choice coarse = Choice::by_trial;

  void fields(Fields& list) {
    detail::list_common_options(list, size, flip);
    detail::list_landmarks_option(list, landmarks);
    detail::list_filters_option(list, filters);
    list.option("rows", rows, {1, 1e9}, "most images and warped copies together");
    detail::list_coarse_option(list, coarse);
  }

  Layer assemble(const Dataset& data, const Context& context) const;
};

}  // namespace celm
